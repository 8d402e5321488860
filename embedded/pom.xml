<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.mortise</groupId>
    <artifactId>mortise-parent</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>mortise</artifactId>
  <description>Mortise as one jar to embed. Its Netty is relocated, so the host may have any other.</description>

  <dependencies>
    <!-- Optional, because a module of the same build sees this pom rather than the reduced one that is published. -->
    <dependency>
      <groupId>dev.mortise</groupId>
      <artifactId>mortise-server</artifactId>
      <version>${project.version}</version>
      <optional>true</optional>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId>
      <artifactId>slf4j-api</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <!-- Otherwise a second build would shade the jar that the first one shaded. -->
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <forceCreation>true</forceCreation>
          <archive>
            <manifestEntries>
              <Automatic-Module-Name>dev.mortise</Automatic-Module-Name>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <artifactSet>
                <excludes>
                  <exclude>org.slf4j:slf4j-api</exclude>
                  <exclude>org.jspecify:jspecify</exclude>
                </excludes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>io.netty</pattern>
                  <shadedPattern>dev.mortise.shaded.io.netty</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.ning</pattern>
                  <shadedPattern>dev.mortise.shaded.com.ning</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.dynatrace</pattern>
                  <shadedPattern>dev.mortise.shaded.com.dynatrace</shadedPattern>
                </relocation>
                <relocation>
                  <rawString>true</rawString>
                  <pattern>^META-INF/(LICENSE|NOTICE)$</pattern>
                  <shadedPattern>dev/mortise/shaded/com/ning/$1</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>dev.mortise:mortise-*</artifact>
                  <excludes>
                    <exclude>META-INF/**</exclude>
                    <exclude>dev/mortise/server/tools/**</exclude>
                    <exclude>dev/mortise/server/Rehearsal.class</exclude>
                    <exclude>dev/mortise/server/Main.class</exclude>
                    <exclude>dev/mortise/server/Main$*.class</exclude>
                  </excludes>
                </filter>
                <!-- This metadata names the classes from before relocation, and would pass for the host's own. -->
                <filter>
                  <artifact>io.netty:*</artifact>
                  <excludes>
                    <exclude>META-INF/**</exclude>
                  </excludes>
                </filter>
                <filter>
                  <artifact>com.dynatrace.hash4j:*</artifact>
                  <includes>
                    <include>com/dynatrace/hash4j/hashing/**</include>
                    <include>com/dynatrace/hash4j/internal/**</include>
                  </includes>
                </filter>
                <filter>
                  <artifact>com.ning:*</artifact>
                  <includes>
                    <include>com/ning/**</include>
                    <include>META-INF/LICENSE</include>
                    <include>META-INF/NOTICE</include>
                  </includes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>

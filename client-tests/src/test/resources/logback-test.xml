<configuration>
  <appender name="console" class="ch.qos.logback.core.ConsoleAppender">
    <encoder>
      <pattern>%d{HH:mm:ss.SSS} %level %logger{0}: %msg%n</pattern>
    </encoder>
  </appender>
  <!-- Logback's default would print every command. -->
  <root level="INFO">
    <appender-ref ref="console"/>
  </root>
</configuration>

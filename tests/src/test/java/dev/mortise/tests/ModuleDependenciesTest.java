package dev.mortise.tests;

import static java.util.Map.entry;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import dev.mortise.tests.support.Repository;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPath;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;

/** Holds the poms to the architecture: a type sees only the public API, and the engine no type, socket or file. */
class ModuleDependenciesTest {
    private static final String ANYTHING = "*";
    private static final String EVERYWHERE = "org.slf4j:slf4j-api org.jspecify:jspecify com.ning:compress-lzf";

    /** What each module may declare outside the test scope: modules by folder, and libraries by their coordinates. */
    private static final Map<String, String> ALLOWED = Map.ofEntries(
            entry("api", ""),
            entry("structures", "api"),
            entry("types", "api structures com.dynatrace.hash4j:hash4j"),
            entry("resp", "api io.netty:netty-buffer"),
            entry("engine", "api structures"),
            entry("rdb", "api"),
            entry("scripting", "api com.google.code.gson:gson org.msgpack:msgpack-core"),
            entry("aof", "resp"),
            entry("persistence", "engine rdb aof"),
            entry("replication", "persistence"),
            entry(
                    "server",
                    "api structures types resp engine rdb aof persistence replication scripting kryo"
                            + " io.netty:netty-transport io.netty:netty-handler io.prometheus:prometheus-metrics-exporter-httpserver info.picocli:picocli com.google.code.gson:gson org.slf4j:slf4j-simple"),
            entry("embedded", "server"),
            entry("kryo", "api com.esotericsoftware:kryo"),
            entry("testkit", "server org.junit.jupiter:junit-jupiter"),
            entry("bom", ""),
            entry("distribution", "server"),
            entry("examples", ANYTHING),
            entry("tests", ANYTHING),
            entry("embedded-tests", ANYTHING),
            entry("client-tests", ANYTHING),
            entry("benchmarks", ANYTHING));

    private final XPath xpath = XPathFactory.newInstance().newXPath();

    @TempDir
    Path project;

    @Test
    void everyModuleKeepsToTheTable() throws Exception {
        assertEquals(List.of(), violations(Repository.ROOT));
    }

    @Test
    void moduleOutsideTheTableIsReported() throws Exception {
        writeProject("stranger", "", "");

        assertEquals(List.of("stranger is not in the table"), violations(project));
    }

    @Test
    void forbiddenDependencyIsReportedWhetherDeclaredOrInherited() throws Exception {
        writeProject("types", dependency("dev.mortise", "mortise-engine", "provided"), dependency("a", "b", "compile"));

        assertEquals(List.of("types must not depend on engine", "types must not depend on a:b"), violations(project));
    }

    @Test
    void testScopeDoesNotCount() throws Exception {
        writeProject("types", dependency("dev.mortise", "mortise-engine", "test"), "");

        assertEquals(List.of(), violations(project));
    }

    private List<String> violations(Path root) throws Exception {
        Document parent = pom(root);
        NodeList modules = select(parent, "//modules/module");
        assertNotEquals(0, modules.getLength());
        List<String> violations = new ArrayList<>();
        for (int i = 0; i < modules.getLength(); i++) {
            String module = modules.item(i).getTextContent().strip();
            if (!ALLOWED.containsKey(module)) {
                violations.add(module + " is not in the table");
            } else if (!ALLOWED.get(module).equals(ANYTHING)) {
                List<String> declared = dependencies(pom(root.resolve(module)));
                declared.addAll(dependencies(parent));
                declared.removeAll(List.of((ALLOWED.get(module) + " " + EVERYWHERE).split(" ")));
                declared.forEach(dependency -> violations.add(module + " must not depend on " + dependency));
            }
        }
        return violations;
    }

    private List<String> dependencies(Document pom) throws Exception {
        NodeList nodes = select(pom, "(/project | //profile)/dependencies/dependency[not(scope = 'test')]");
        List<String> names = new ArrayList<>();
        for (int i = 0; i < nodes.getLength(); i++) {
            names.add(xpath.evaluate("concat(groupId, ':', artifactId)", nodes.item(i))
                    .replace("dev.mortise:mortise-", ""));
        }
        return names;
    }

    private NodeList select(Document pom, String path) throws Exception {
        return (NodeList) xpath.evaluate(path, pom, XPathConstants.NODESET);
    }

    private static Document pom(Path module) throws Exception {
        return DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(module.resolve("pom.xml").toFile());
    }

    private void writeProject(String module, String own, String inherited) throws IOException {
        Files.writeString(
                project.resolve("pom.xml"),
                "<project><modules><module>" + module + "</module></modules>" + inherited + "</project>");
        Files.writeString(
                Files.createDirectory(project.resolve(module)).resolve("pom.xml"), "<project>" + own + "</project>");
    }

    private static String dependency(String group, String artifact, String scope) {
        return """
                <dependencies><dependency>
                  <groupId>%s</groupId><artifactId>%s</artifactId><scope>%s</scope>
                </dependency></dependencies>
                """.formatted(group, artifact, scope);
    }
}

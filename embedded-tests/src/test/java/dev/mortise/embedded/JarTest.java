package dev.mortise.embedded;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.mortise.Mortise;
import java.io.File;
import java.lang.reflect.Executable;
import java.lang.reflect.Modifier;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.xpath.XPathConstants;
import javax.xml.xpath.XPathFactory;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.w3c.dom.Document;
import org.w3c.dom.NodeList;

/** What a program gets by depending on {@code dev.mortise:mortise}. */
class JarTest {
    private static List<String> files;

    @BeforeAll
    static void listTheJar() throws Exception {
        Path path = Path.of(Mortise.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        try (JarFile jar = new JarFile(path.toFile())) {
            files = jar.stream()
                    .filter(entry -> !entry.isDirectory())
                    .map(JarEntry::getName)
                    .toList();
        }
    }

    @Test
    void holdsNothingThatCouldClashWithTheHost() {
        String own = "dev/mortise/.*|META-INF/(MANIFEST.MF|maven/dev.mortise/.*)";

        assertTrue(files.contains("dev/mortise/shaded/io/netty/channel/Channel.class"));
        assertEquals(
                List.of(), files.stream().filter(name -> !name.matches(own)).toList());
    }

    @ParameterizedTest
    @ValueSource(strings = {"dev.mortise.server.Main", "picocli.CommandLine", "org.slf4j.simple.SimpleLogger"})
    void leavesOutTheCommandLine(String className) {
        assertThrows(ClassNotFoundException.class, () -> Class.forName(className));
    }

    @Test
    void publishedPomBringsOnlySlf4jAndJspecify() throws Exception {
        Set<String> brought = new HashSet<>();
        for (String name : List.of("embedded/dependency-reduced-pom.xml", "pom.xml")) {
            Document pom = DocumentBuilderFactory.newInstance()
                    .newDocumentBuilder()
                    .parse(new File(System.getProperty("mortise.root"), name));
            NodeList artifacts = (NodeList) XPathFactory.newInstance()
                    .newXPath()
                    .evaluate(
                            "/project/dependencies/dependency[not(scope = 'test')]/artifactId",
                            pom,
                            XPathConstants.NODESET);
            IntStream.range(0, artifacts.getLength())
                    .forEach(i -> brought.add(artifacts.item(i).getTextContent()));
        }

        assertEquals(Set.of("slf4j-api", "jspecify"), brought);
    }

    @Test
    void noPublicSignatureMentionsNetty() throws ClassNotFoundException {
        List<String> signatures = new ArrayList<>();
        for (String file : files) {
            if (file.matches("dev/mortise/(api/.*|[^/]*)\\.class")) {
                addSignatures(Class.forName(file.replace(".class", "").replace('/', '.')), signatures);
            }
        }

        assertTrue(signatures.contains("public static dev.mortise.Mortise$Builder dev.mortise.Mortise.builder()"));
        assertEquals(
                List.of(),
                signatures.stream()
                        .filter(signature -> signature.contains("netty"))
                        .toList());
    }

    private static void addSignatures(Class<?> type, List<String> signatures) {
        if (!isVisible(type.getModifiers())) {
            return;
        }
        signatures.add(type.toGenericString() + " extends " + type.getGenericSuperclass() + " implements "
                + Arrays.toString(type.getGenericInterfaces()));
        Stream.<Executable[]>of(type.getDeclaredConstructors(), type.getDeclaredMethods(), type.getMethods())
                .flatMap(Stream::of)
                .filter(member -> isVisible(member.getModifiers()))
                .forEach(member -> signatures.add(member.toGenericString()));
        Stream.of(type.getDeclaredFields())
                .filter(field -> isVisible(field.getModifiers()))
                .forEach(field -> signatures.add(field.toGenericString()));
    }

    private static boolean isVisible(int modifiers) {
        return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
    }
}

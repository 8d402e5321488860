package dev.mortise.testkit;

import dev.mortise.api.RedisModule;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;
import org.junit.platform.commons.support.AnnotationSupport;
import org.junit.platform.commons.support.ReflectionSupport;

/** Starts a test's server when it is first asked for. JUnit closes it with the test. */
final class MortiseExtension implements ParameterResolver {
    @Override
    public ExtensionContextScope getTestInstantiationExtensionContextScope(ExtensionContext root) {
        return ExtensionContextScope.TEST_METHOD;
    }

    @Override
    public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
        return parameter.getParameter().getType() == TestServer.class;
    }

    @Override
    public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
        return context.getStore(ExtensionContext.Namespace.create(MortiseExtension.class))
                .computeIfAbsent(context.getUniqueId(), id -> start(nearestAnnotation(context)), TestServer.class);
    }

    private static WithMortise nearestAnnotation(ExtensionContext context) {
        return AnnotationSupport.findAnnotation(context.getElement(), WithMortise.class)
                .orElseGet(() -> nearestAnnotation(context.getParent().orElseThrow()));
    }

    private static TestServer start(WithMortise wanted) {
        return new TestServer(
                () -> Stream.of(wanted.modules())
                        .<RedisModule>map(ReflectionSupport::newInstance)
                        .toList(),
                true,
                wanted.settings());
    }
}

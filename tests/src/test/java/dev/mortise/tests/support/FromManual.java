package dev.mortise.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.tests.support.Manual.Block;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.util.List;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/**
 * Hands a test the {@link Block}, or the list of them, that it runs. {@code ManualTest} finds these annotations, and fails
 * for a block that none names.
 */
@Target(ElementType.PARAMETER)
@Retention(RetentionPolicy.RUNTIME)
@ExtendWith(FromManual.Resolver.class)
public @interface FromManual {
    /** See {@link Manual#select}. */
    String value();

    /** Fills the annotated parameters. */
    final class Resolver implements ParameterResolver {
        @Override
        public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
            return parameter.isAnnotated(FromManual.class);
        }

        @Override
        public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
            List<Block> blocks = Manual.select(
                    parameter.findAnnotation(FromManual.class).orElseThrow().value());
            if (parameter.getParameter().getType() == List.class) {
                return blocks;
            }
            assertEquals(1, blocks.size(), blocks::toString);
            return blocks.getFirst();
        }
    }
}

package dev.mortise.testkit;

import dev.mortise.api.RedisModule;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Gives each test a new {@link TestServer}, as a parameter of the test, of its constructor or of a {@code BeforeEach} method.
 *
 * <pre>{@code
 * @WithMortise(modules = CartModule.class)
 * class CartTest {
 *     @Test
 *     void survivesACrash(TestServer server) {
 *         server.call("CART.ADD", "cart", "tea", 2);
 *         server.crash();
 *         assertEquals(2, server.callLong("CART.COUNT", "cart"));
 *     }
 * }
 * }</pre>
 */
@Target({ElementType.TYPE, ElementType.METHOD})
@Retention(RetentionPolicy.RUNTIME)
@Inherited
@ExtendWith(MortiseExtension.class)
public @interface WithMortise {
    /** Each needs a constructor without parameters, and is made anew at each start. */
    Class<? extends RedisModule>[] modules() default {};

    /** Lines of a config file, such as {@code "appendfsync always"}. */
    String[] settings() default {};
}

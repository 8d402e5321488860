package dev.mortise.clients;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.cache.annotation.CacheEvict;
import org.springframework.cache.annotation.Cacheable;
import org.springframework.cache.annotation.EnableCaching;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.annotation.Import;
import org.springframework.context.event.EventListener;
import org.springframework.data.annotation.Id;
import org.springframework.data.redis.core.RedisHash;
import org.springframework.data.redis.core.RedisKeyValueAdapter.EnableKeyspaceEvents;
import org.springframework.data.redis.core.TimeToLive;
import org.springframework.data.redis.core.index.Indexed;
import org.springframework.data.redis.repository.configuration.EnableRedisRepositories;
import org.springframework.data.repository.CrudRepository;
import org.springframework.session.data.redis.config.annotation.web.http.EnableRedisIndexedHttpSession;

/** A Spring Boot application that knows nothing of Mortise. */
@EnableAutoConfiguration
@EnableCaching
@EnableRedisIndexedHttpSession
@EnableRedisRepositories(considerNestedRepositories = true, enableKeyspaceEvents = EnableKeyspaceEvents.ON_STARTUP)
@Import(Shop.Prices.class)
public class Shop {
    private final Queue<ApplicationEvent> events = new ConcurrentLinkedQueue<>();

    @EventListener
    void remember(ApplicationEvent event) {
        events.add(event);
    }

    <E> List<E> events(Class<E> type) {
        return events.stream().filter(type::isInstance).map(type::cast).toList();
    }

    @RedisHash("offers")
    public record Offer(
            @Id String id,
            @Indexed String product,
            @TimeToLive Long seconds) {}

    public interface Offers extends CrudRepository<Offer, String> {
        List<Offer> findByProduct(String product);
    }

    /** Each price that is computed is one higher, which shows whether the cache answered. */
    public static class Prices {
        private final AtomicInteger computed = new AtomicInteger();

        @Cacheable("prices")
        public int of(String product) {
            return computed.incrementAndGet();
        }

        @CacheEvict(cacheNames = "prices", allEntries = true, beforeInvocation = true)
        public void forget() {}
    }
}

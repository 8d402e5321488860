package dev.mortise.clients;

import static java.lang.Double.NEGATIVE_INFINITY;
import static java.lang.Double.POSITIVE_INFINITY;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.springframework.session.FindByIndexNameSessionRepository.PRINCIPAL_NAME_INDEX_NAME;

import dev.mortise.clients.Shop.Offer;
import dev.mortise.clients.Shop.Offers;
import dev.mortise.clients.Shop.Prices;
import io.netty.util.Version;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.AfterParameterizedClassInvocation;
import org.junit.jupiter.params.BeforeParameterizedClassInvocation;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.data.geo.Circle;
import org.springframework.data.geo.Distance;
import org.springframework.data.geo.GeoResults;
import org.springframework.data.geo.Metrics;
import org.springframework.data.geo.Point;
import org.springframework.data.redis.connection.RedisGeoCommands.GeoLocation;
import org.springframework.data.redis.connection.RedisGeoCommands.GeoRadiusCommandArgs;
import org.springframework.data.redis.connection.RedisStandaloneConfiguration;
import org.springframework.data.redis.connection.jedis.JedisConnectionFactory;
import org.springframework.data.redis.connection.lettuce.LettuceConnectionFactory;
import org.springframework.data.redis.connection.stream.Consumer;
import org.springframework.data.redis.connection.stream.MapRecord;
import org.springframework.data.redis.connection.stream.ReadOffset;
import org.springframework.data.redis.connection.stream.RecordId;
import org.springframework.data.redis.connection.stream.StreamOffset;
import org.springframework.data.redis.core.GeoOperations;
import org.springframework.data.redis.core.RedisKeyExpiredEvent;
import org.springframework.data.redis.core.StreamOperations;
import org.springframework.data.redis.core.StringRedisTemplate;
import org.springframework.data.redis.core.ZSetOperations;
import org.springframework.data.redis.core.ZSetOperations.TypedTuple;
import org.springframework.data.redis.domain.geo.GeoReference;
import org.springframework.data.redis.stream.StreamMessageListenerContainer;
import org.springframework.session.FindByIndexNameSessionRepository;
import org.springframework.session.Session;
import org.springframework.session.events.AbstractSessionEvent;
import org.springframework.session.events.SessionDeletedEvent;
import org.springframework.session.events.SessionExpiredEvent;

/** What {@link Shop} gets from Spring Data Redis and Spring Session. */
class SpringBootTest extends ClientTest {
    private ConfigurableApplicationContext application;
    private Shop shop;
    private StringRedisTemplate redis;
    private JedisConnectionFactory jedis;

    @BeforeParameterizedClassInvocation(injectArguments = false)
    void startApplication() {
        application = new SpringApplicationBuilder(Shop.class)
                .properties("spring.data.redis.host=" + Server.HOST, "spring.data.redis.port=" + server.port())
                .properties("spring.cache.type=redis") // Otherwise Boot picks Redisson's JCache from the class path.
                .properties("spring.cache.redis.time-to-live=1h")
                .run();
        shop = application.getBean(Shop.class);
        redis = application.getBean(StringRedisTemplate.class);
        jedis = new JedisConnectionFactory(new RedisStandaloneConfiguration(Server.HOST, server.port()));
        jedis.start();
    }

    @AfterParameterizedClassInvocation(injectArguments = false)
    void stopApplication() {
        jedis.destroy();
        application.close();
    }

    @Test
    void runsOnLettuceWithItsOwnNetty() {
        assertInstanceOf(LettuceConnectionFactory.class, redis.getConnectionFactory());
        assertTrue(Version.identify().containsKey("netty-transport"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Lettuce", "Jedis"})
    void findsPlacesByDistance(String driver) {
        StringRedisTemplate template = template(driver);
        GeoOperations<String, String> geo = template.opsForGeo();
        Point paris = new Point(2.35, 48.86);
        assertEquals(
                3,
                geo.add(
                        "shops",
                        Map.of("Paris", paris, "Lille", new Point(3.06, 50.63), "Nice", new Point(7.27, 43.7))));
        assertEquals(paris.getY(), geo.position("shops", "Paris").getFirst().getY(), 1e-5);
        assertEquals(
                203, geo.distance("shops", "Paris", "Lille", Metrics.KILOMETERS).getValue(), 1);

        Distance radius = new Distance(300, Metrics.KILOMETERS);
        GeoRadiusCommandArgs nearestFirst =
                GeoRadiusCommandArgs.newGeoRadiusArgs().includeDistance().sortAscending();
        assertEquals(List.of("Paris", "Lille"), names(geo.radius("shops", new Circle(paris, radius), nearestFirst)));
        assertEquals(List.of("Lille", "Paris"), names(geo.radius("shops", "Lille", radius, nearestFirst)));
        assertEquals(List.of("Nice"), names(geo.search("shops", GeoReference.fromMember("Nice"), radius)));
        assertTrue(template.unlink("shops"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Lettuce", "Jedis"})
    void ranksScoresBetweenInfiniteBounds(String driver) {
        StringRedisTemplate template = template(driver);
        ZSetOperations<String, String> scores = template.opsForZSet();
        scores.add("sales", Set.of(TypedTuple.of("tea", 1.0), TypedTuple.of("milk", 2.0), TypedTuple.of("ice", -1.0)));
        assertEquals(2.5, scores.incrementScore("sales", "tea", 1.5));
        assertEquals(
                List.of("ice", "milk", "tea"),
                List.copyOf(scores.rangeByScore("sales", NEGATIVE_INFINITY, POSITIVE_INFINITY)));
        assertEquals(2, scores.count("sales", 0, POSITIVE_INFINITY));
        assertEquals(1, scores.removeRangeByScore("sales", NEGATIVE_INFINITY, 0));
        assertEquals(TypedTuple.of("tea", 2.5), scores.popMax("sales"));
        assertTrue(template.unlink("sales"));
    }

    @Test
    void cacheAnswersUntilItIsCleared() {
        Prices prices = application.getBean(Prices.class);
        assertEquals(1, prices.of("tea"));
        eventually().until(() -> redis.getExpire("prices::tea") > 0); // On Lettuce the cache writes in the background.
        assertEquals(1, prices.of("tea"));
        prices.forget();
        eventually().until(() -> !redis.hasKey("prices::tea"));
        assertEquals(2, prices.of("tea"));
    }

    @Test
    void repositoryDropsAnExpiredEntityFromItsIndexes() {
        Offers offers = application.getBean(Offers.class);
        offers.save(new Offer("lasting", "tea", 3600L));
        offers.save(new Offer("brief", "tea", 1L));

        eventually()
                .until(() -> shop.events(RedisKeyExpiredEvent.class).stream()
                        .anyMatch(event -> event.getValue() instanceof Offer offer
                                && offer.id().equals("brief")));
        eventually().until(() -> redis.opsForSet().members("offers:product:tea").equals(Set.of("lasting")));
        assertFalse(offers.existsById("brief"));
        assertEquals(
                List.of("lasting"),
                offers.findByProduct("tea").stream().map(Offer::id).toList());
    }

    @Test
    void sessionIsFoundByItsUserUntilItIsDeleted() {
        Session session = newSession("ada", Duration.ofHours(1));
        String oldId = session.getId();
        String newId = session.changeSessionId();
        sessions().save(session);
        assertNull(sessions().findById(oldId));
        assertEquals(Set.of(newId), sessions().findByPrincipalName("ada").keySet());

        sessions().deleteById(newId);
        awaitEvent(SessionDeletedEvent.class, session);
        assertEquals(Map.of(), sessions().findByPrincipalName("ada"));
    }

    @Test
    void idleSessionExpiresWithAnEvent() {
        Session session = newSession("bob", Duration.ofSeconds(1));
        awaitEvent(SessionExpiredEvent.class, session);
        assertNull(sessions().findById(session.getId()));
        assertEquals(Map.of(), sessions().findByPrincipalName("bob"));
    }

    @Test
    void streamListenerGetsARecordThatIsPendingUntilAcknowledged() throws InterruptedException {
        StreamOperations<String, String, String> streams = redis.opsForStream();
        streams.createGroup("orders", "packers");
        BlockingQueue<MapRecord<String, String, String>> received = new LinkedBlockingQueue<>();
        var container = StreamMessageListenerContainer.create(redis.getRequiredConnectionFactory());
        container.receive(
                Consumer.from("packers", "ada"),
                StreamOffset.create("orders", ReadOffset.lastConsumed()),
                received::add);
        container.start();
        try (var connection = redis.getRequiredConnectionFactory().getConnection()) {
            eventually()
                    .until(() -> "1"
                            .equals(connection.serverCommands().info("clients").get("blocked_clients")));
            RecordId id = streams.add("orders", Map.of("product", "tea"));

            MapRecord<String, String, String> order = received.take();
            assertEquals(id, order.getId());
            assertEquals(Map.of("product", "tea"), order.getValue());
            assertEquals(Map.of("ada", 1L), streams.pending("orders", "packers").getPendingMessagesPerConsumer());
            assertEquals(1, streams.acknowledge("packers", order));
            assertEquals(0, streams.groups("orders").get(0).pendingCount());
            assertEquals("ada", streams.consumers("orders", "packers").get(0).consumerName());
            assertEquals(id.getValue(), streams.info("orders").lastGeneratedId());
        } finally {
            container.stop();
        }
    }

    private StringRedisTemplate template(String driver) {
        return driver.equals("Jedis") ? new StringRedisTemplate(jedis) : redis;
    }

    private static List<String> names(GeoResults<GeoLocation<String>> places) {
        return places.getContent().stream()
                .map(place -> place.getContent().getName())
                .toList();
    }

    @SuppressWarnings("unchecked")
    private FindByIndexNameSessionRepository<Session> sessions() {
        return application.getBean(FindByIndexNameSessionRepository.class);
    }

    private Session newSession(String user, Duration idleLimit) {
        Session session = sessions().createSession();
        session.setAttribute(PRINCIPAL_NAME_INDEX_NAME, user);
        session.setMaxInactiveInterval(idleLimit);
        sessions().save(session);
        return session;
    }

    private void awaitEvent(Class<? extends AbstractSessionEvent> type, Session session) {
        eventually()
                .until(() -> shop.events(type).stream()
                        .anyMatch(event -> event.getSessionId().equals(session.getId())));
    }
}

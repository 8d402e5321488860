package dev.mortise.tests.modules;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.mortise.api.Call;
import dev.mortise.api.DataType;
import dev.mortise.api.Numbers;
import dev.mortise.api.RedisModule;
import dev.mortise.api.ValueReader;
import dev.mortise.api.ValueWriter;
import dev.mortise.testkit.DataTypeContract;
import dev.mortise.testkit.TestClient;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.function.Supplier;
import java.util.random.RandomGenerator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.platform.engine.discovery.DiscoverySelectors;

/** Each check of the contract fails for a module that has its mistake. */
class ContractCatchesMistakesTest {
    private static Supplier<RedisModule> tested;

    @TempDir
    Path samples;

    /** Only {@link #failure} runs it. */
    static class Contract extends DataTypeContract {
        @Override
        protected RedisModule module() {
            return tested.get();
        }

        @Override
        protected void mutate(TestClient client, String key, RandomGenerator random) {
            client.call("N.PUSH", key, random.nextInt(1000, 9999));
        }
    }

    private String failure(String check, Supplier<RedisModule> module) {
        tested = module;
        return String.join(
                "",
                Contracts.failures(DiscoverySelectors.selectMethod(Contract.class, check), samples)
                        .values());
    }

    private void assertCaught(String check, String cause, int commandCount, Supplier<RedisModule> module) {
        String message = failure(check, module);
        Sample.assertContains(message, cause, commandCount == 0 ? "" : "-Dmortise.seed=1");
        assertEquals(
                commandCount,
                message.lines().filter(line -> line.startsWith("    N.PUSH")).count(),
                message);
    }

    @Test
    void theSampleItselfPasses() {
        tested = Sample::new;
        assertEquals(Map.of(), Contracts.failures(DiscoverySelectors.selectClass(Contract.class), samples));
    }

    @Test
    void rewriteThatInsertsHeadFirst() {
        assertCaught("survivesARewriteAsCommands", "rewrite(...)", 2, () -> new Sample() {
            @Override
            DataType.Builder<Numbers> describe() {
                return super.describe()
                        .rewrite(
                                (key, numbers, out) -> numbers.values.forEach(value -> out.emit("N.PUSH", key, value)));
            }
        });
    }

    @Test
    void clockBehindTheBackOfTheApi() {
        Sample.assertContains(
                failure("survivesAReplay", () -> new Sample() {
                    @Override
                    void push(Call call) {
                        call.reply().integer(open(call).values.add(Instant.now().getEpochSecond()));
                    }
                }),
                "call.now()");
    }

    @Test
    void fieldThatIsSavedAndNotLoaded() {
        assertCaught("survivesASave", "expected the end of the value but found a string", 1, () -> new Sample() {
            @Override
            void save(Numbers numbers, ValueWriter out) {
                super.save(numbers, out);
                out.writeString("forgotten");
            }
        });
    }

    @Test
    void dataThatIsNotSaved() {
        assertCaught("survivesDumpAndRestore", "keep every field", 3, () -> new Sample() {
            @Override
            void save(Numbers numbers, ValueWriter out) {
                out.writeUnsigned(Math.min(2, numbers.values.size()));
                numbers.values.stream().limit(2).forEach(out::writeSigned);
            }
        });
    }

    @Test
    void shallowCopy() {
        Supplier<RedisModule> module = () -> new Sample() {
            @Override
            DataType.Builder<Numbers> describe() {
                return super.describe().copy(numbers -> numbers).free(numbers -> {});
            }
        };
        assertCaught("copiesAreIndependent", "copy hook share", 2, module);
        assertCaught("snapshotIgnoresLaterWrites", "copy hook share", 2, module);
        Sample.assertContains(failure("eachValueIsFreedOnce", module), "freed");
    }

    @Test
    void readThatChangesTheValue() {
        assertCaught(
                "readsChangeNothing",
                "without being logged",
                1,
                Sample.with((sample, registry) -> registry.read("N.POP")
                        .key("key")
                        .run(call -> call.reply()
                                .integer(call.keys()
                                        .readOrNew(call.args().next(), sample.type)
                                        .values
                                        .removeFirst()))));
    }

    @Test
    void memoryEstimateThatIgnoresTheContent() {
        Sample.assertContains(
                failure("memoryEstimateIsNearTheTruth", () -> new Sample() {
                    @Override
                    DataType.Builder<Numbers> describe() {
                        return super.describe().memory(numbers -> 1_000_000);
                    }
                }),
                "Correct memory(...)");
    }

    @Test
    void handlerThatThrows() {
        assertCaught("survivesASave", "NoSuchElementException", 1, () -> new Sample() {
            @Override
            void push(Call call) {
                call.reply().integer(open(call).values.getFirst());
            }
        });
    }

    @Test
    void formatThatChangesWithoutAVersion() {
        assertEquals("", failure("earlierVersionsLoad", Sample::new));
        assertCaught("earlierVersionsLoad", "no longer loads", 0, () -> new Sample() {
            @Override
            void save(Numbers numbers, ValueWriter out) {
                out.writeString("header");
                super.save(numbers, out);
            }

            @Override
            Numbers load(ValueReader in) {
                in.readString();
                return super.load(in);
            }
        });
    }

    @Test
    void migrationThatLosesData() {
        assertEquals("", failure("earlierVersionsLoad", Sample::new));
        assertCaught("earlierVersionsLoad", "reads differently", 0, () -> new Sample() {
            @Override
            int codecVersion() {
                return 1;
            }

            @Override
            Numbers load(ValueReader in) {
                Numbers numbers = super.load(in);
                return in.version() == 0 ? new Numbers() : numbers;
            }
        });
    }
}

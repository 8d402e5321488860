package dev.mortise.benchmarks.race;

import java.io.IOException;
import java.lang.ProcessBuilder.Redirect;
import java.nio.file.Files;
import java.nio.file.Path;

/** The computer that the race runs on, and the two cores it uses. */
record Machine(String cpuModel, int cores, int serverCore, int loadCore) {
    /** Takes the first and the last core that this process may use, so {@code taskset} can choose them. */
    static Machine detect() throws IOException {
        if (!Files.isDirectory(Path.of("/proc/self"))) {
            throw new RaceException("needs Linux, to pin processes and read their resident size");
        }
        String[] allowed = ProcFiles.field("self/status", "Cpus_allowed_list")
                .orElseThrow()
                .split("[,-]", -1);
        if (allowed.length < 2) {
            throw new RaceException("needs two cores: one for the servers and one for the load");
        }
        return new Machine(
                ProcFiles.field("cpuinfo", "model name").orElse(System.getProperty("os.arch")),
                Runtime.getRuntime().availableProcessors(),
                Integer.parseInt(allowed[0]),
                Integer.parseInt(allowed[allowed.length - 1]));
    }

    /** Moves every thread of this JVM, the compiler's too, off the servers' core. */
    void pinThisProcess() throws IOException, InterruptedException {
        String pid = Long.toString(ProcessHandle.current().pid());
        Process taskset = new ProcessBuilder("taskset", "-a", "-c", "-p", Integer.toString(loadCore), pid)
                .redirectOutput(Redirect.DISCARD)
                .redirectError(Redirect.INHERIT)
                .start();
        if (taskset.waitFor() != 0) {
            throw new RaceException("taskset could not pin the load generator to core " + loadCore);
        }
    }

    String describe() {
        return "JDK " + Runtime.version() + ", " + cpuModel + ", " + cores + " cores (servers on core " + serverCore
                + ", load on core " + loadCore + ")";
    }
}

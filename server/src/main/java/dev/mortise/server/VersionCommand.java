package dev.mortise.server;

import dev.mortise.api.Call;
import dev.mortise.api.CommandFlag;
import dev.mortise.api.Registry;

/** {@code LOLWUT}: a picture of a mortise and its tenon, with the version. */
final class VersionCommand {
    private static final String PICTURE = """
            +--------+        +--------+
            |     +--+     +--+        |
            |     |   <-   |           |
            |     +--+     +--+        |
            +--------+        +--------+
            """;

    private VersionCommand() {}

    static void register(Registry registry) {
        registry.read("LOLWUT")
                .syntax("[VERSION version:integer]")
                .flags(CommandFlag.FAST)
                .summary("Shows a picture and the server's version.")
                .run(VersionCommand::show);
    }

    /** {@code VERSION} asks for the picture of a release of Redis. For one that has none, Redis too gives only its version. */
    private static void show(Call call) {
        boolean asksForOther = call.args().remaining() > 1 && call.args().nextIs("VERSION");
        if (asksForOther) {
            call.args().nextLong();
        }
        call.args().next(call.args().remaining()); // Clients pass the sizes of Redis's pictures.
        call.reply().verbatim((asksForOther ? "" : PICTURE) + "Mortise ver. " + ServerInfo.VERSION + "\n");
    }
}

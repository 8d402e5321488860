package dev.mortise.resp;

import dev.mortise.api.Bytes;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;

/**
 * Splits a line as Redis does in inline commands, config files and the log's manifest.
 *
 * <p>Blanks separate words. Double quotes take the escapes {@code \n \r \t \b \a \xHH}, and a backslash before any other
 * byte stands for that byte. Single quotes take only {@code \'}. A closing quote must end its word.
 */
public final class Words {
    private static final byte VERTICAL_TAB = 11;

    private final Bytes line;
    private final ByteArrayOutputStream word = new ByteArrayOutputStream();
    private int at;

    private Words(Bytes line) {
        this.line = line;
    }

    public static List<Bytes> split(Bytes line) throws ProtocolException {
        Words splitter = new Words(line);
        List<Bytes> words = new ArrayList<>();
        while (splitter.skipBlanks()) {
            words.add(splitter.nextWord());
        }
        return words;
    }

    /** As {@link #split(Bytes)}, for UTF-8 text. */
    public static List<String> split(String line) throws ProtocolException {
        return split(Bytes.of(line)).stream().map(Bytes::toString).toList();
    }

    /** Returns text that {@link #split(String)} reads as this one word. */
    public static String quote(String word) {
        StringBuilder quoted = new StringBuilder();
        word.chars().forEach(c -> {
            boolean plain = c > ' ' && c != '"' && c != '\'' && c != '\\';
            quoted.append(
                    plain ? String.valueOf((char) c) : "\\x" + HexFormat.of().toHexDigits((byte) c));
        });
        return quoted.length() == word.length() && !word.isEmpty() ? word : "\"" + quoted + "\"";
    }

    private boolean skipBlanks() {
        while (at < line.length() && atWordEnd()) {
            at++;
        }
        return at < line.length();
    }

    private Bytes nextWord() throws ProtocolException {
        word.reset();
        // Redis takes a vertical tab or a form feed for a blank only between words.
        while (!atWordEnd() || (at < line.length() && (line.get(at) == VERTICAL_TAB || line.get(at) == '\f'))) {
            byte next = line.get(at++);
            if (next == '"' || next == '\'') {
                readQuoted(next);
                break;
            }
            word.write(next);
        }
        return Bytes.wrap(word.toByteArray());
    }

    private void readQuoted(byte quote) throws ProtocolException {
        while (at < line.length()) {
            byte next = line.get(at++);
            if (next == quote) {
                if (atWordEnd()) {
                    return;
                }
                break;
            }
            boolean escapes = next == '\\' && at < line.length() && (quote == '"' || line.get(at) == '\'');
            word.write(escapes ? readEscape() : next);
        }
        throw new ProtocolException("unbalanced quotes in request");
    }

    private int readEscape() {
        byte code = line.get(at++);
        if (code == 'x' && isHexDigit(at) && isHexDigit(at + 1)) {
            at += 2;
            return HexFormat.fromHexDigits(line.slice(at - 2, at).toString());
        }
        return switch (code) {
            case 'n' -> '\n';
            case 'r' -> '\r';
            case 't' -> '\t';
            case 'b' -> '\b';
            case 'a' -> 7;
            default -> code;
        };
    }

    private boolean isHexDigit(int index) {
        return index < line.length() && HexFormat.isHexDigit(line.get(index));
    }

    private boolean atWordEnd() {
        return at == line.length() || line.get(at) == ' ' || (line.get(at) >= '\t' && line.get(at) <= '\r');
    }
}

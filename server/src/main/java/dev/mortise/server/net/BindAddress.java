package dev.mortise.server.net;

import dev.mortise.api.Bytes;
import java.io.IOException;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.UnknownHostException;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A word of the {@code bind} setting.
 *
 * @param optional whether to go on without it if the machine has no such address, as a leading {@code -} says
 */
record BindAddress(InetAddress address, boolean optional) {
    static List<BindAddress> parseAll(String text) {
        if (text.isBlank()) {
            throw new IllegalArgumentException("it needs at least one address");
        }
        Map<InetAddress, BindAddress> byAddress = new LinkedHashMap<>();
        Arrays.stream(text.strip().split(" +"))
                .map(BindAddress::parse)
                .forEach(word -> byAddress.merge(word.address, word, (one, other) -> one.optional ? other : one));
        return List.copyOf(byAddress.values());
    }

    private static BindAddress parse(String word) {
        boolean optional = word.startsWith("-");
        String host = optional ? word.substring(1) : word;
        try {
            return new BindAddress(
                    InetAddress.getByName(host.equals("*") ? "0.0.0.0" : host.equals("::*") ? "::" : host), optional);
        } catch (UnknownHostException e) {
            throw new IllegalArgumentException(Bytes.of(host).quoted() + " is no address", e);
        }
    }

    boolean isIpv6() {
        return address instanceof Inet6Address;
    }

    boolean isEveryIpv6Address() {
        return isIpv6() && address.isAnyLocalAddress();
    }

    boolean covers(InetAddress local) {
        return address.equals(local) || (address.isAnyLocalAddress() && isIpv6() == local instanceof Inet6Address);
    }

    /** Whether the machine has the address, whatever ports are free on it. */
    boolean exists() {
        try (ServerSocket probe = new ServerSocket()) {
            probe.bind(new InetSocketAddress(address, 0));
            return true;
        } catch (IOException | UnsupportedOperationException e) {
            return false;
        }
    }
}

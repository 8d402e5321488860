package dev.mortise.examples.prefix;

import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Words that share their beginnings. Every node but the root ends a word, or has at least two children. */
final class RadixTree {
    /** Bounds the depth of the recursion. */
    static final int MAX_WORD_LENGTH = 256;

    private static final int BYTES_PER_WORD = 220;

    private static final class Node {
        String edge;
        boolean endsWord;
        final SortedMap<Character, Node> children = new TreeMap<>();

        Node(String edge) {
            this.edge = edge;
        }
    }

    private final Node root = new Node("");
    private long size;
    private long chars;

    long size() {
        return size;
    }

    long memory() {
        return BYTES_PER_WORD * (size + 1) + chars;
    }

    boolean add(String word) {
        Node node = root;
        for (int at = 0; at < word.length(); at += node.edge.length()) {
            String rest = word.substring(at);
            Node parent = node;
            node = parent.children.computeIfAbsent(rest.charAt(0), first -> new Node(rest));
            if (!rest.startsWith(node.edge)) {
                node = split(parent, node, Arrays.mismatch(rest.toCharArray(), node.edge.toCharArray()));
            }
        }
        return mark(node, word, true);
    }

    private static Node split(Node parent, Node lower, int length) {
        Node upper = new Node(lower.edge.substring(0, length));
        lower.edge = lower.edge.substring(length);
        upper.children.put(lower.edge.charAt(0), lower);
        parent.children.put(upper.edge.charAt(0), upper);
        return upper;
    }

    private boolean mark(Node node, String word, boolean present) {
        boolean changes = node.endsWord != present;
        if (changes) {
            node.endsWord = present;
            size += present ? 1 : -1;
            chars += present ? word.length() : -word.length();
        }
        return changes;
    }

    boolean remove(String word) {
        return remove(root, word, 0);
    }

    private boolean remove(Node node, String word, int at) {
        if (at == word.length()) {
            return mark(node, word, false);
        }
        Node child = node.children.get(word.charAt(at));
        if (child == null || !word.startsWith(child.edge, at) || !remove(child, word, at + child.edge.length())) {
            return false;
        }
        if (!child.endsWord && child.children.size() < 2) {
            node.children.remove(word.charAt(at));
            for (Node only : child.children.values()) {
                only.edge = child.edge + only.edge;
                node.children.put(word.charAt(at), only);
            }
        }
        return true;
    }

    /** Visits, in order, up to {@code limit} of the words that start with a prefix. */
    void complete(String prefix, long limit, Consumer<String> visitor) {
        Node node = root;
        String path = "";
        while (path.length() < prefix.length()) {
            node = node.children.get(prefix.charAt(path.length()));
            if (node == null) {
                return;
            }
            path += node.edge;
        }
        if (path.startsWith(prefix)) {
            visit(node, path, limit, visitor);
        }
    }

    /** Returns what is left of the limit. */
    private static long visit(Node node, String path, long limit, Consumer<String> visitor) {
        long left = limit;
        if (node.endsWord) {
            visitor.accept(path);
            left--;
        }
        for (Node child : node.children.values()) {
            left = left > 0 ? visit(child, path + child.edge, left, visitor) : 0;
        }
        return left;
    }
}

package dev.mortise.api.spi;

/**
 * What a module saves apart from its keys.
 *
 * @param afterKeys a C module may save before the keys, after them, or both
 */
public record ModuleData(Opaque value, boolean afterKeys) {}

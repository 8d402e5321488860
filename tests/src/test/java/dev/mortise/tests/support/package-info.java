/** What end-to-end tests are built from. Start at {@link dev.mortise.tests.support.Sandbox}. */
package dev.mortise.tests.support;

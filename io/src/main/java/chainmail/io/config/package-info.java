/** Reads HOCON into typed values, and collects every fault with its file, line and key. */
package chainmail.io.config;

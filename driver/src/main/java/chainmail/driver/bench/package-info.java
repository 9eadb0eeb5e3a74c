/** Runs the benchmarks, and holds them against their baselines. */
package chainmail.driver.bench;

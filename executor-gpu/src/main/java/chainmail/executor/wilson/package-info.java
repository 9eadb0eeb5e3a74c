/** The operators and forces of Wilson, clover and exponential clover quarks. */
package chainmail.executor.wilson;

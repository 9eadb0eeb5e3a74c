/** Times the kernels and whole trajectories, and the limits of a device. */
package chainmail.executor.bench;

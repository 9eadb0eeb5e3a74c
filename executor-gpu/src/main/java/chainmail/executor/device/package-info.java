/** Memory, compilation, launches and timing, on a GPU or on the host. */
package chainmail.executor.device;

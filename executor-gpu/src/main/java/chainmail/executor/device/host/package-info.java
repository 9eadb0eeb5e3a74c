/** The device that is the host's cores, through its C++ compiler. */
package chainmail.executor.device.host;

/** The device that is an NVIDIA GPU, through its driver and NVRTC. */
package chainmail.executor.device.cuda;

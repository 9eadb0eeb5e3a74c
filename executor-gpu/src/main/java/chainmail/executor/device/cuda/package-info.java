/** The device that is an NVIDIA GPU, through JCuda and NVRTC. */
package chainmail.executor.device.cuda;

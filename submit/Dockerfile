# Spark, Chainmail and CUDA's run-time compiler. The node's NVIDIA runtime supplies the driver.
# In the unpacked package:  docker build -f submit/Dockerfile -t chainmail .
# CUDA 13 no longer compiles for a V100; for that, name an image of CUDA 12 in CUDA_IMAGE.
ARG SPARK_IMAGE=apache/spark:4.0.1
ARG CUDA_IMAGE=nvidia/cuda:13.0.0-runtime-ubuntu22.04

FROM ${CUDA_IMAGE} AS cuda

FROM ${SPARK_IMAGE}
COPY --from=cuda /usr/local/cuda/lib64/libnvrtc*.so.* /opt/nvrtc/
COPY lib/chainmail.jar /opt/chainmail/lib/
COPY submit/find-gpus /opt/chainmail/submit/
ENV LC_ALL=C.UTF-8 \
    LD_LIBRARY_PATH=/opt/nvrtc \
    CHAINMAIL_CACHE=/tmp/chainmail-kernels \
    NVIDIA_DRIVER_CAPABILITIES=compute,utility

<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>chainmail</groupId>
    <artifactId>chainmail-parent</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>chainmail-executor-gpu</artifactId>
  <description>The physics on one device, as a plain Java library</description>

  <dependencies>
    <dependency>
      <groupId>chainmail</groupId>
      <artifactId>chainmail-io</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>net.java.dev.jna</groupId>
      <artifactId>jna</artifactId>
      <version>5.19.1</version>
    </dependency>
    <dependency>
      <groupId>org.hipparchus</groupId>
      <artifactId>hipparchus-core</artifactId>
      <version>4.1</version>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda</artifactId>
      <version>12.6.0</version>
      <exclusions>
        <!-- It would be chosen by the processor that builds, and none exists for Arm. -->
        <exclusion><groupId>org.jcuda</groupId><artifactId>jcuda-natives</artifactId></exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.jcuda</groupId>
      <artifactId>jcuda-natives</artifactId>
      <version>12.6.0</version>
      <classifier>linux-x86_64</classifier>
    </dependency>
  </dependencies>
</project>

package chainmail.driver.spark;

import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.apache.hadoop.yarn.server.MiniYARNCluster;

/**
 * HDFS and YARN with one node of two made-up GPUs, as a process that .ci/schedulers starts. Its own
 * settings go to FOLDER/server, which is on its class path, and those of clients to FOLDER/client.
 */
public final class MiniYarn {
  private static final String QUEUES = "yarn.scheduler.capacity.";
  private static final Map<String, String> GPUS = Map.of("yarn.resource-types", "yarn.io/gpu");

  private MiniYarn() {}

  public static void main(String[] args) throws Exception {
    Thread.currentThread()
        .setUncaughtExceptionHandler(
            (thread, failure) -> {
              failure.printStackTrace();
              System.exit(1); // Hadoop's threads would keep the process alive.
            });
    Path folder = Path.of(args[0]);
    configure(folder.resolve("server"));
    System.setProperty("test.build.data", folder.resolve("data").toString());
    File blocks = folder.resolve("blocks").toFile();
    try (MiniDFSCluster hdfs = new MiniDFSCluster.Builder(new Configuration(), blocks).build();
        MiniYARNCluster yarn = new MiniYARNCluster("mini", 1, 1, 1)) {
      Map<String, String> core = Map.of("fs.defaultFS", hdfs.getURI().toString());
      YarnConfiguration settings = new YarnConfiguration();
      core.forEach(settings::set);
      yarn.init(settings);
      yarn.start();
      yarn.waitForNodeManagersToConnect(300_000);
      Map<String, String> addresses = new HashMap<>();
      yarn.getConfig()
          .getValByRegex("yarn\\.resourcemanager\\..*address$")
          .keySet()
          .forEach(key -> addresses.put(key, yarn.getConfig().get(key)));
      write(folder.resolve("client/core-site.xml"), core);
      write(folder.resolve("client/resource-types.xml"), GPUS);
      write(folder.resolve("client/yarn-site.xml"), addresses);
      Thread.currentThread().join();
    }
  }

  private static void configure(Path server) throws IOException {
    write(server.resolve("resource-types.xml"), GPUS);
    write(
        server.resolve("node-resources.xml"),
        Map.of("yarn.nodemanager.resource-type.yarn.io/gpu", "2"));
    write(
        server.resolve("capacity-scheduler.xml"),
        Map.of(
            QUEUES + "root.queues", "default",
            QUEUES + "root.default.capacity", "100",
            QUEUES + "maximum-am-resource-percent", "1",
            QUEUES + "resource-calculator",
                "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"));
    write(
        server.resolve("yarn-site.xml"),
        Map.of(
            "yarn.resourcemanager.hostname",
            "localhost",
            "yarn.nodemanager.hostname",
            "localhost",
            "yarn.nodemanager.disk-health-checker.enable",
            "false",
            "yarn.nodemanager.resource.cpu-vcores",
            "16",
            "yarn.scheduler.maximum-allocation-mb",
            "32768",
            "yarn.minicluster.yarn.nodemanager.resource.memory-mb",
            "65536"));
  }

  private static void write(Path file, Map<String, String> values) throws IOException {
    Configuration settings = new Configuration(false);
    values.forEach(settings::set);
    Files.createDirectories(file.getParent());
    try (Writer out = Files.newBufferedWriter(file)) {
      settings.writeXml(out);
    }
  }
}

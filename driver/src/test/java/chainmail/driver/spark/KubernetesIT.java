package chainmail.driver.spark;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import chainmail.driver.Program;
import chainmail.driver.TestStudy;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * submit/kubernetes on a real API server without nodes. The test does what a node would: it starts
 * the processes that the pods describe, though not in the image, and reports how they end.
 */
@Tag("slow")
class KubernetesIT {
  private static final String SERVER = "https://127.0.0.1:6443";
  private static final Path JAR = Scheduler.HOME.resolve("driver/target/chainmail.jar");

  @TempDir static Path folder;
  private static Scheduler cluster;

  @BeforeAll
  static void startServer() throws IOException {
    cluster = Scheduler.start("kubernetes", folder, "spark.kubernetes.driver.label.site here");
    for (String namespace : List.of("usual", "other")) {
      kubectl(namespace, "create", "namespace", namespace);
      kubectl(namespace, "create", "serviceaccount", "default"); // A controller would make it.
      kubectl(namespace, "apply", "-f", Scheduler.HOME + "/conf/spark/kubernetes-account.yaml");
    }
    cluster.run("kubectl", "config", "set-context", "--current", "--namespace=usual");
  }

  @AfterAll
  static void stopServer() {
    Stream.ofNullable(cluster).forEach(Scheduler::close);
  }

  private static String kubectl(String namespace, String... words) throws IOException {
    return cluster.run("kubectl", "--namespace=" + namespace, List.of(words));
  }

  private static Program submit(TestStudy study, String... more) throws IOException {
    return cluster.start(
        Scheduler.HOME.resolve("submit/kubernetes"),
        List.of("k8s://" + SERVER, "chainmail:test", "studies"),
        List.of(study.file(), "--out", study.out(), "--device=host"),
        List.of(more));
  }

  /** The first object of a query, once {@code creator} has made it. */
  private static JsonNode await(Program creator, String namespace, String kind, String selector)
      throws IOException {
    creator.await(
        Scheduler.leisurely(
            () -> !kubectl(namespace, "get", kind, selector, "--output=name").isEmpty()));
    String list = kubectl(namespace, "get", kind, selector, "--output=json");
    return new ObjectMapper().readTree(list).at("/items/0");
  }

  private static JsonNode awaitDriver(Program recipe, String namespace) throws IOException {
    return await(recipe, namespace, "pods", "--selector=spark-role=driver");
  }

  private static void end(JsonNode pod, int status, String reason) throws IOException {
    String patch =
        """
        {"status": {"phase": "%s", "containerStatuses": [{"name": "spark-kubernetes-driver",
          "state": {"terminated": {"exitCode": %s, "reason": "%s"}}}]}}"""
            .formatted(status == 0 ? "Succeeded" : "Failed", status, reason);
    kubectl(namespace(pod), "patch", "pod", name(pod), "--subresource=status", "--patch", patch);
  }

  private static void delete(JsonNode pod) throws IOException {
    kubectl(namespace(pod), "delete", "pods,configmaps", "--all", "--wait=false");
  }

  private static String name(JsonNode object) {
    return object.at("/metadata/name").asText();
  }

  private static String namespace(JsonNode object) {
    return object.at("/metadata/namespace").asText();
  }

  @ParameterizedTest
  @CsvSource({"3, Error, 3", "137, OOMKilled, 1"})
  void optionsReachThePodAndItsEndReachesTheShell(int code, String reason, int status)
      throws Exception {
    TestStudy study = TestStudy.in(folder, "ended", TestStudy.GAUGE);
    try (Program recipe =
        submit(
            study, "--conf", "spark.kubernetes.namespace=other", "--conf=spark.driver.memory=5g")) {
      JsonNode pod = awaitDriver(recipe, "other");
      assertThat(pod.at("/metadata/labels/site").asText()).isEqualTo("here");
      assertThat(pod.at("/spec/containers/0/resources/limits/memory").asText()).isEqualTo("5632Mi");
      end(pod, code, reason);

      assertThat(recipe.exitsWith(status).contains(reason)).isEqualTo(code != status);
      delete(pod);
    }
  }

  @Test
  void aStudyRunsInTheUsualNamespaceUnderTheShippedAccount() throws Exception {
    TestStudy study = TestStudy.in(folder, "pods", TestStudy.GAUGE);
    String discovery =
        "spark.executor.resource.gpu.discoveryScript=" + Scheduler.HOME + "/submit/find-gpus";
    try (Program recipe =
        submit(study, "--conf=spark.executor.instances=1", "--conf=" + discovery)) {
      JsonNode driverPod = awaitDriver(recipe, "usual");
      JsonNode settings = await(recipe, "usual", "configmaps", "--selector=");
      String properties = settings.at("/data/spark.properties").asText();
      assertThat(properties).contains("failuresValidityInterval=1h", "spark.ui.enabled=false");
      try (Program driver = startDriver(driverPod, properties)) {
        JsonNode pod = await(driver, "usual", "pods", "--selector=spark-role=executor");
        assertThat(pod.at("/spec/containers/0/resources/limits/nvidia.com~1gpu").asText())
            .isEqualTo("1");
        try (Program executor = startExecutor(pod)) {
          driver.exitsWith(0);
          assertThat(executor.output()).contains("authentication enabled");
        }
      }
      assertThat(kubectl("usual", "get", "pods", "--output=name"))
          .isEqualTo("pod/" + name(driverPod));
      end(driverPod, 0, "Completed");
      recipe.exitsWith(0);
      assertThat(
              kubectl(
                  "usual",
                  "get",
                  "secret",
                  name(driverPod),
                  "--output=jsonpath={..ownerReferences[0].kind}"))
          .isEqualTo("Pod");
    }
    study.hasTheRowsOf(TestStudy.in(folder, "here", TestStudy.GAUGE).run());
  }

  /** With the rights of the pod's service account, and no others. */
  private static Program startDriver(JsonNode pod, String properties) throws IOException {
    String account = pod.at("/spec/serviceAccountName").asText();
    Path token =
        Files.writeString(folder.resolve("token"), kubectl("usual", "create", "token", account));
    List<String> arguments = new ArrayList<>();
    pod.at("/spec/containers/0/args").forEach(word -> arguments.add(word.asText()));
    String mounted = "--conf=spark.kubernetes.authenticate.driver.mounted.";
    return cluster.start(
        List.of("env", "KUBECONFIG=" + folder.resolve("no-kubeconfig")),
        cluster.environment().get("SPARK_HOME") + "/bin/spark-submit",
        List.of("--deploy-mode", "client", "--properties-file"),
        Files.writeString(folder.resolve("spark.properties"), properties),
        "--conf=spark.driver.host=127.0.0.1",
        "--conf=spark.authenticate.secret.file="
            + Files.writeString(
                folder.resolve("mounted"),
                secret(pod.at("/spec/volumes").findValue("secretName").asText(), "file")),
        "--conf=spark.jars=local://" + JAR,
        "--conf=spark.kubernetes.driver.master=" + SERVER,
        mounted + "oauthTokenFile=" + token,
        mounted + "caCertFile=" + folder.resolve("certs/apiserver.crt"),
        JAR,
        arguments.subList(arguments.indexOf("run"), arguments.size()));
  }

  private static String secret(String name, String key) throws IOException {
    String encoded =
        kubectl("usual", "get", "secret", name, "--output=jsonpath={.data." + key + "}");
    return new String(Base64.getDecoder().decode(encoded), UTF_8);
  }

  private static Program startExecutor(JsonNode pod) throws IOException {
    Map<String, String> variables = new TreeMap<>();
    pod.at("/spec/containers/0/env")
        .forEach(entry -> variables.put(entry.get("name").asText(), entry.path("value").asText()));
    JsonNode reference = pod.at("/spec/containers/0/env").findValue("secretKeyRef");
    String secret = secret(reference.get("name").asText(), reference.get("key").asText());
    assertThat(variables.get("_SPARK_AUTH_SECRET")).isEmpty();
    assertThat(kubectl("usual", "get", "pods,configmaps", "--output=json"))
        .doesNotContain(secret, secret(reference.get("name").asText(), "file"));
    return cluster
        .with("_SPARK_AUTH_SECRET", secret)
        .with("CUDA_VISIBLE_DEVICES", "0")
        .start(
            "java",
            variables.keySet().stream()
                .filter(name -> name.startsWith("SPARK_JAVA_OPT_"))
                .map(variables::get)
                .toList(),
            List.of("-Xmx1g", "-cp", cluster.environment().get("SPARK_HOME") + "/jars/*:" + JAR),
            "org.apache.spark.scheduler.cluster.k8s.KubernetesExecutorBackend",
            List.of("--driver-url", variables.get("SPARK_DRIVER_URL")),
            List.of("--executor-id", variables.get("SPARK_EXECUTOR_ID")),
            List.of("--cores", variables.get("SPARK_EXECUTOR_CORES")),
            List.of("--app-id", variables.get("SPARK_APPLICATION_ID")),
            List.of("--resourceProfileId", variables.get("SPARK_RESOURCE_PROFILE_ID")),
            List.of("--hostname", "127.0.0.1", "--podName", name(pod)));
  }
}

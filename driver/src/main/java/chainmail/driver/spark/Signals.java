package chainmail.driver.spark;

import java.io.PrintWriter;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Turns SIGTERM, SIGHUP and Ctrl-C into a request to stop at a commit. The JVM leaves a signal
 * alone that was ignored when it started, as under nohup. A shutdown hook could not: Spark's own
 * would end the tasks meanwhile. {@code sun.misc.Signal} is reached by reflection because javac
 * warns of it beyond suppression.
 */
public final class Signals implements AutoCloseable {
  /** Programs that pass a signal on deliver it twice, at once. */
  private static final long ECHO_MILLIS = 2000;

  private static final int INTERRUPTED_STATUS = 130;

  private final Map<String, Object> replaced = new HashMap<>();
  private final PrintWriter log;
  private volatile long receivedAt;

  public Signals(PrintWriter log) {
    this.log = log;
    for (String name : List.of("TERM", "HUP", "INT")) {
      Class<?>[] handler = {type("SignalHandler")};
      replaced.put(
          name, handle(name, Proxy.newProxyInstance(null, handler, (self, m, a) -> receive(name))));
    }
  }

  public boolean received() {
    return receivedAt != 0;
  }

  private synchronized Void receive(String name) {
    if (!received()) {
      receivedAt = System.currentTimeMillis();
      log.println("Stopping at a commit. Ctrl-C quits at once, and loses the work since the last.");
    } else if (name.equals("INT") && System.currentTimeMillis() > receivedAt + ECHO_MILLIS) {
      Runtime.getRuntime().halt(INTERRUPTED_STATUS);
    }
    return null;
  }

  /** Installs a handler, and returns the one before. */
  private static Object handle(String name, Object handler) {
    try {
      Object signal = type("Signal").getConstructor(String.class).newInstance(name);
      return type("Signal")
          .getMethod("handle", type("Signal"), type("SignalHandler"))
          .invoke(null, signal, handler);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("cannot handle SIG" + name, e);
    }
  }

  private static Class<?> type(String name) {
    return Class.forName(
        ModuleLayer.boot().findModule("jdk.unsupported").orElseThrow(), "sun.misc." + name);
  }

  @Override
  public void close() {
    replaced.forEach(Signals::handle);
  }
}

package weir.flink;

import static org.junit.Assert.assertEquals;
import static org.junit.Assert.assertFalse;
import static org.junit.Assert.assertTrue;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import org.apache.flink.api.connector.source.ReaderInfo;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.junit.Test;

/** When a reader may take itself, or a partition, to be idle. */
public final class TopicSourceTest {
  private static final long SECOND = 1_000_000_000;

  private final Map<Integer, ReaderInfo> readers = new HashMap<>();
  private final List<String> told = new ArrayList<>();
  private boolean discovered;
  private BiConsumer<?, ?> periodic;

  @SuppressWarnings("unchecked")
  private static <T> T fake(Class<?> type, InvocationHandler handler) {
    return (T) Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
  }

  private TopicDealer startDealer(boolean bounded) {
    InvocationHandler kafka =
        (self, method, arguments) -> new KafkaSourceEnumState(List.of(), List.of(), discovered);
    InvocationHandler flink =
        (self, method, arguments) -> {
          switch (method.getName()) {
            case "callAsync" -> periodic = (BiConsumer<?, ?>) arguments[1];
            case "sendEventToSourceReader" -> told.add("dealt " + arguments[0]);
            case "signalNoMoreSplits" -> told.add("no more " + arguments[0]);
            default -> assertEquals("registeredReaders", method.getName());
          }
          return readers;
        };
    TopicDealer dealer =
        new TopicDealer(
            fake(SplitEnumerator.class, kafka), fake(SplitEnumeratorContext.class, flink), bounded);
    dealer.start();
    for (int reader : List.of(0, 1)) {
      readers.put(reader, new ReaderInfo(reader, "here"));
      dealer.addReader(reader);
    }
    return dealer;
  }

  @Test
  public void readersAreToldOnlyOnceThePartitionsAreDealt() {
    final TopicDealer dealer = startDealer(false);
    periodic.accept(null, null);
    assertEquals(List.of(), told);
    discovered = true;
    final ReaderInfo failed = readers.remove(0);
    periodic.accept(null, null);
    readers.put(0, failed);
    dealer.addReader(0);
    periodic.accept(null, null);
    assertEquals(List.of("dealt 1", "dealt 0"), told);
  }

  @Test
  public void restoredReadersOfFiniteInputAreToldThatNoMoreComes() {
    startDealer(true);
    assertEquals(List.of(), told);
    discovered = true;
    startDealer(true);
    assertEquals(List.of("no more 0", "no more 1"), told);
  }

  @Test
  public void anOutageIsNoSilence() {
    Deque<CompletableFuture<?>> questions = new ArrayDeque<>();
    Heartbeat heartbeat =
        new Heartbeat(
            () -> {
              questions.add(new CompletableFuture<>());
              return questions.getLast();
            });
    assertFalse(heartbeat.isAlive(0));
    questions.remove().complete(null);
    assertTrue(heartbeat.isAlive(SECOND));
    assertFalse(heartbeat.isAlive(4 * SECOND));
    questions.remove().completeExceptionally(new IllegalStateException());
    assertFalse(heartbeat.isAlive(5 * SECOND));
    questions.remove().complete(null);
    assertTrue(heartbeat.isAlive(6 * SECOND));
  }
}

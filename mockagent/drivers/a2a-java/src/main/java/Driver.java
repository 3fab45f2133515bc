// A driver for the official Java client of protocol 0.3. It is src/main/java/Driver.java, beside a pom.xml. Run:
//   mockagent driver a2a-java -o .
//   mvn --batch-mode --quiet compile
//   mockagent check --driver --protocol 0.3 -- java -cp "target/classes:target/dependency/*" Driver
//
// The client puts a task's events together itself. This driver adds no fallback of its own.
// It turns on what the SDK offers: HTTP+JSON, a base URL with a path, credentials, and a send that does not block.

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.a2a.A2A;
import io.a2a.client.Client;
import io.a2a.client.ClientEvent;
import io.a2a.client.MessageEvent;
import io.a2a.client.TaskEvent;
import io.a2a.client.TaskUpdateEvent;
import io.a2a.client.config.ClientConfig;
import io.a2a.client.http.A2AHttpClient;
import io.a2a.client.http.JdkA2AHttpClient;
import io.a2a.client.transport.jsonrpc.JSONRPCTransport;
import io.a2a.client.transport.jsonrpc.JSONRPCTransportConfigBuilder;
import io.a2a.client.transport.rest.RestTransport;
import io.a2a.client.transport.rest.RestTransportConfigBuilder;
import io.a2a.client.transport.spi.interceptors.ClientCallContext;
import io.a2a.client.transport.spi.interceptors.auth.AuthInterceptor;
import io.a2a.spec.AgentCard;
import io.a2a.spec.Artifact;
import io.a2a.spec.DataPart;
import io.a2a.spec.FilePart;
import io.a2a.spec.FileWithBytes;
import io.a2a.spec.FileWithUri;
import io.a2a.spec.Message;
import io.a2a.spec.Part;
import io.a2a.spec.Task;
import io.a2a.spec.TaskIdParams;
import io.a2a.spec.TaskState;
import io.a2a.spec.TaskStatusUpdateEvent;
import io.a2a.spec.TextPart;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** One user's conversation, and the loop that starts one for each user of each job. */
public final class Driver {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final PrintStream OUT = new PrintStream(System.out, true, StandardCharsets.UTF_8);

  /** One for all jobs. By default each client makes its own, and cannot close it. */
  private static final A2AHttpClient HTTP = new JdkA2AHttpClient();

  private final AgentCard card;
  private final AuthInterceptor auth;
  private final ClientCallContext context = new ClientCallContext(Map.of(), Map.of());
  private String contextId;
  private String askingTaskId;

  /** The client starts anew at each send, so a task's artifacts from before a question are kept here. */
  private final Map<String, Artifact> artifacts = new LinkedHashMap<>();

  private Driver(String url, String token) throws Exception {
    card = A2A.getAgentCard(HTTP, url, ".well-known/agent-card.json", Map.of()); // or it would drop the URL's path
    auth = new AuthInterceptor((scheme, call) -> token);
  }

  private Client newClient(boolean returnsAtOnce) throws Exception {
    return Client.builder(card)
        .clientConfig(new ClientConfig.Builder().setPolling(returnsAtOnce).build())
        .withTransport(JSONRPCTransport.class, new JSONRPCTransportConfigBuilder().httpClient(HTTP).addInterceptor(auth))
        .withTransport(RestTransport.class, new RestTransportConfigBuilder().httpClient(HTTP).addInterceptor(auth))
        .build();
  }

  /** What the events of one turn add up to. */
  private static final class Outcome {
    final CompletableFuture<Void> ended = new CompletableFuture<>();
    final CompletableFuture<Void> began = new CompletableFuture<>();
    volatile Task task;
    volatile Message reply;

    void take(ClientEvent event, AgentCard card) {
      if (event instanceof MessageEvent direct) {
        reply = direct.getMessage();
      } else if (event instanceof TaskEvent whole) {
        task = whole.getTask();
      } else if (event instanceof TaskUpdateEvent update) {
        task = update.getTask();
        if (update.getUpdateEvent() instanceof TaskStatusUpdateEvent status) {
          takeStatus(status);
        }
      }
      began.complete(null);
    }

    private void takeStatus(TaskStatusUpdateEvent update) {
      Message said = update.getStatus().message();
      if (update.getStatus().state() == TaskState.WORKING && said != null) {
        OUT.println(JSON.createObjectNode().put("progress", textOf(said.getParts())));
      }
      if (update.isFinal() || isAsking(task)) {
        ended.complete(null);
      }
    }

    /** The client gives null for a stream's clean end. */
    void end(Throwable error) {
      if (error == null) {
        ended.complete(null);
      } else {
        ended.completeExceptionally(error);
      }
    }
  }

  private static boolean isAsking(Task task) {
    TaskState state = task.getStatus().state();
    return state == TaskState.INPUT_REQUIRED || state == TaskState.AUTH_REQUIRED;
  }

  private ObjectNode say(JsonNode turn) throws Exception {
    Message message =
        new Message.Builder()
            .role(Message.Role.USER)
            .parts(partsOf(turn))
            .metadata(mapOf(turn.get("metadata")))
            .contextId(contextId)
            .taskId(askingTaskId)
            .build();
    if (askingTaskId == null) {
      artifacts.clear();
    }
    // A cancel takes the task's id. So such a send does not block, and its first event is waited for.
    boolean givesUp = turn.has("cancelAfter");
    CompletableFuture<Void> gaveUp = new CompletableFuture<>();
    if (givesUp) {
      gaveUp.completeOnTimeout(null, (long) (turn.get("cancelAfter").asDouble() * 1000), TimeUnit.MILLISECONDS);
    }
    Client client = newClient(givesUp);
    Outcome now = new Outcome();
    client.sendMessage(message, List.of(now::take), now::end, context);
    if (!card.capabilities().streaming()) {
      now.end(null);
    }
    CompletableFuture.anyOf(now.ended, CompletableFuture.allOf(gaveUp, now.began)).get();
    if (givesUp && now.task != null && !now.task.getStatus().state().isFinal() && !isAsking(now.task)) {
      gaveUp.get();
      return resultOf(client.cancelTask(new TaskIdParams(now.task.getId()), context));
    }
    if (now.task != null) {
      return resultOf(now.task);
    }
    if (now.reply == null) {
      throw new IllegalStateException("the agent sent neither a task nor a message");
    }
    contextId = now.reply.getContextId();
    askingTaskId = null;
    return resultOf(now.reply.getParts());
  }

  private ObjectNode resultOf(Task task) {
    contextId = task.getContextId();
    askingTaskId = isAsking(task) ? task.getId() : null;
    List<Part<?>> parts = new ArrayList<>();
    if (task.getArtifacts() != null) {
      task.getArtifacts().forEach(artifact -> artifacts.put(artifact.artifactId(), artifact));
    }
    if (task.getStatus().state() == TaskState.COMPLETED) {
      artifacts.values().forEach(artifact -> parts.addAll(artifact.parts()));
    }
    if (parts.isEmpty() && task.getStatus().message() != null) {
      parts.addAll(task.getStatus().message().getParts());
    }
    return resultOf(parts).put("state", task.getStatus().state().asString());
  }

  private static ObjectNode resultOf(List<Part<?>> parts) {
    ObjectNode result = JSON.createObjectNode().put("text", textOf(parts));
    ArrayNode others = result.putArray("parts");
    for (Part<?> part : parts) {
      if (part instanceof DataPart data) {
        others.addObject().set("data", JSON.valueToTree(data.getData()));
      } else if (part instanceof FilePart file) {
        ObjectNode written = others.addObject();
        written.put("filename", file.getFile().name()).put("mediaType", file.getFile().mimeType());
        if (file.getFile() instanceof FileWithBytes inline) {
          written.put("raw", inline.bytes());
        } else if (file.getFile() instanceof FileWithUri linked) {
          written.put("url", linked.uri());
        }
      }
    }
    return result;
  }

  private static String textOf(List<Part<?>> parts) {
    StringBuilder text = new StringBuilder();
    for (Part<?> part : parts) {
      if (part instanceof TextPart piece) {
        text.append(piece.getText());
      }
    }
    return text.toString();
  }

  private static List<Part<?>> partsOf(JsonNode turn) {
    List<Part<?>> parts = new ArrayList<>();
    for (JsonNode part : turn.has("parts") ? turn.get("parts") : List.of(turn)) {
      String type = part.path("mediaType").textValue();
      String name = part.path("filename").textValue();
      if (part.has("text")) {
        parts.add(new TextPart(part.get("text").asText()));
      } else if (part.has("data")) {
        parts.add(new DataPart(mapOf(part.get("data"))));
      } else if (part.has("raw")) {
        parts.add(new FilePart(new FileWithBytes(type, name, part.get("raw").asText())));
      } else {
        parts.add(new FilePart(new FileWithUri(type, name, part.get("url").asText())));
      }
    }
    return parts;
  }

  private static Map<String, Object> mapOf(JsonNode object) {
    return JSON.convertValue(object, JSON.getTypeFactory().constructMapType(Map.class, String.class, Object.class));
  }

  private static ObjectNode converse(JsonNode user) {
    ObjectNode result = JSON.createObjectNode();
    ArrayNode turns = result.putArray("turns");
    Driver conversation;
    try {
      conversation = new Driver(user.get("url").asText(), user.get("token").textValue());
    } catch (Exception error) {
      turns.addObject().put("error", error.toString());
      return result;
    }
    for (JsonNode turn : user.get("turns")) {
      try {
        turns.add(conversation.say(turn));
      } catch (Exception error) {
        turns.addObject().put("error", error.toString());
      }
    }
    return result;
  }

  /** Serves jobs until stdin ends. */
  public static void main(String[] arguments) throws Exception {
    BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = jobs.readLine(); line != null; line = jobs.readLine()) {
      JsonNode job = JSON.readTree(line);
      List<JsonNode> users = new ArrayList<>(List.of(job));
      job.path("others").forEach(users::add);
      ExecutorService pool = Executors.newFixedThreadPool(job.path("together").asBoolean() ? users.size() : 1);
      List<Future<ObjectNode>> results = users.stream().map(user -> pool.submit(() -> converse(user))).toList();
      pool.shutdown();
      ObjectNode result = results.get(0).get();
      ArrayNode others = result.putArray("others");
      for (Future<ObjectNode> other : results.subList(1, results.size())) {
        others.add(other.get());
      }
      OUT.println(result);
    }
  }
}

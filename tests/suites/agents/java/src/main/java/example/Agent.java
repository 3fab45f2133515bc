package example;

import io.a2a.server.PublicAgentCard;
import io.a2a.server.agentexecution.AgentExecutor;
import io.a2a.server.agentexecution.RequestContext;
import io.a2a.server.events.EventQueue;
import io.a2a.server.tasks.TaskUpdater;
import io.a2a.spec.AgentCapabilities;
import io.a2a.spec.AgentCard;
import io.a2a.spec.AgentSkill;
import io.a2a.spec.DataPart;
import io.a2a.spec.FilePart;
import io.a2a.spec.FileWithBytes;
import io.a2a.spec.Message;
import io.a2a.spec.Part;
import io.a2a.spec.TextPart;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import java.util.List;
import java.util.Map;

/** A small agent on the official Java server, for the tests of `mockagent record`. */
@ApplicationScoped
public class Agent implements AgentExecutor {
  @Produces
  @PublicAgentCard
  AgentCard card() {
    AgentSkill skill =
        new AgentSkill.Builder().id("count").name("Count").description("Counts.").tags(List.of("birds")).build();
    return new AgentCard.Builder()
        .name("Java agent")
        .description("Counts herons.")
        .version("1")
        .protocolVersion("0.3.0")
        .url("http://127.0.0.1:" + System.getProperty("quarkus.http.port") + "/")
        .capabilities(new AgentCapabilities.Builder().streaming(true).build())
        .defaultInputModes(List.of("text/plain"))
        .defaultOutputModes(List.of("text/plain"))
        .skills(List.of(skill))
        .build();
  }

  private static List<Part<?>> text(String words) {
    return List.of(new TextPart(words));
  }

  @Override
  public void execute(RequestContext call, EventQueue queue) {
    TaskUpdater task = new TaskUpdater(call, queue);
    String said = call.getUserInput("");
    if (call.getTask() != null) {
      task.addArtifact(text("Booked for " + said + "."));
      task.complete();
      return;
    }
    if (said.equals("ping")) {
      queue.enqueueEvent(new Message.Builder().role(Message.Role.AGENT).parts(text("pong")).build());
      return;
    }
    task.submit();
    switch (said) {
      case "fail" -> task.fail(task.newAgentMessage(text("The ledger is locked."), null));
      case "book" -> task.requiresInput(task.newAgentMessage(text("Which day?"), null));
      case "files" -> {
        FilePart file = new FilePart(new FileWithBytes("image/png", "a.png", "AAH/"));
        task.addArtifact(List.of(new DataPart(Map.of("count", 11)), file));
        task.complete();
      }
      default -> {
        task.startWork(task.newAgentMessage(text("Counting."), null));
        task.addArtifact(text("Eleven "), "answer", null, null, false, false);
        task.addArtifact(text("herons."), "answer", null, null, true, true);
        task.complete();
      }
    }
  }

  @Override
  public void cancel(RequestContext call, EventQueue queue) {
    new TaskUpdater(call, queue).cancel();
  }
}

// A driver for the official Rust client. It is src/main.rs, beside a Cargo.toml. Run:
//   mockagent driver a2a-rs -o .
//   cargo build
//   mockagent check --driver -- target/debug/driver
//
// The client yields events, so this driver puts them together. It adds no fallback of its own.
// It turns on what the SDK offers: the card's order of interfaces, and credentials in the headers that the card names.

use std::{collections::HashMap, error::Error, sync::Arc, time::Duration};

use a2a::*;
use a2a_client::{A2AClient, A2AClientFactory, Transport};
use a2a_client::{agent_card::AgentCardResolver, auth::AuthInterceptor};
use futures::{StreamExt, future::join_all};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::time::{Instant, sleep_until, timeout_at};

type Outcome<T> = Result<T, Box<dyn Error>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Turn {
    text: String,
    parts: Option<Vec<Part>>,
    metadata: Option<HashMap<String, Value>>,
    cancel_after: Option<f64>,
}

/// A job is its first user.
#[derive(Deserialize)]
struct User {
    url: String,
    token: Option<String>,
    turns: Vec<Turn>,
    #[serde(default)]
    others: Vec<User>,
    #[serde(default)]
    together: bool,
}

/// What the events of one turn add up to.
#[derive(Default)]
struct Progress {
    task_id: Option<String>,
    context_id: Option<String>,
    status: Option<TaskStatus>,
    artifacts: Vec<Artifact>,
    reply: Option<Message>,
}

fn text_of(parts: &[Part]) -> String {
    parts.iter().filter_map(Part::as_text).collect()
}

impl Progress {
    fn is_asking(&self) -> bool {
        let state = self.status.as_ref().map(|status| &status.state);
        matches!(
            state,
            Some(TaskState::InputRequired | TaskState::AuthRequired)
        )
    }

    fn running_task(&self) -> Option<String> {
        let state = &self.status.as_ref()?.state;
        let is_running = matches!(state, TaskState::Submitted | TaskState::Working);
        self.task_id.clone().filter(|_| is_running)
    }

    fn add_artifact(&mut self, artifact: Artifact, is_appended: bool) {
        let id = &artifact.artifact_id;
        match self.artifacts.iter_mut().find(|a| &a.artifact_id == id) {
            Some(known) if is_appended => known.parts.extend(artifact.parts),
            Some(known) => *known = artifact,
            None => self.artifacts.push(artifact),
        }
    }

    fn set_status(&mut self, task_id: String, context_id: String, status: TaskStatus) {
        if let (TaskState::Working, Some(message)) = (&status.state, &status.message) {
            println!("{}", json!({"progress": text_of(&message.parts)}));
        }
        self.task_id = Some(task_id);
        self.context_id = Some(context_id);
        self.status = Some(status);
    }

    /// Returns whether the turn goes on.
    fn take(&mut self, event: StreamResponse) -> bool {
        match event {
            StreamResponse::Message(message) => {
                self.context_id = message.context_id.clone();
                self.reply = Some(message);
            }
            StreamResponse::Task(task) => {
                self.set_status(task.id, task.context_id, task.status);
                for artifact in task.artifacts.unwrap_or_default() {
                    self.add_artifact(artifact, false);
                }
            }
            StreamResponse::ArtifactUpdate(update) => {
                self.add_artifact(update.artifact, update.append == Some(true));
            }
            StreamResponse::StatusUpdate(update) => {
                self.set_status(update.task_id, update.context_id, update.status);
                return !self.is_asking();
            }
        }
        true
    }

    fn result(&self) -> Value {
        let Some(status) = &self.status else {
            return match &self.reply {
                Some(reply) => json!({"text": text_of(&reply.parts), "parts": reply.parts}),
                None => json!({"error": "the agent sent neither a task nor a message"}),
            };
        };
        let mut parts = status.message.clone().map_or(vec![], |said| said.parts);
        if status.state == TaskState::Completed && !self.artifacts.is_empty() {
            parts = self
                .artifacts
                .iter()
                .flat_map(|a| a.parts.clone())
                .collect();
        }
        json!({"text": text_of(&parts), "parts": parts, "state": status.state})
    }
}

/// The client takes credentials only as headers, and leaves their names to the caller.
fn auth_for(card: &AgentCard, token: &str) -> Vec<AuthInterceptor> {
    let Some(required) = card.security_requirements.iter().flatten().next() else {
        return vec![AuthInterceptor::bearer(token)];
    };
    let header_for = |name| match card.security_schemes.as_ref().and_then(|all| all.get(name)) {
        Some(SecurityScheme::ApiKey(key)) if key.location == "header" => {
            AuthInterceptor::custom(&key.name, token)
        }
        Some(SecurityScheme::ApiKey(key)) if key.location == "cookie" => {
            AuthInterceptor::custom("Cookie", format!("{}={token}", key.name))
        }
        _ => AuthInterceptor::bearer(token),
    };
    required.keys().map(header_for).collect()
}

struct Agent {
    client: A2AClient<Box<dyn Transport>>,
    streams: bool,
}

impl Agent {
    async fn connect(user: &User) -> Outcome<Agent> {
        let card = AgentCardResolver::new(None).resolve(&user.url).await?;
        // Or JSON-RPC would come first, whatever the card says.
        let mut builder = A2AClientFactory::builder().preferred_bindings(vec![]);
        for auth in user.token.iter().flat_map(|token| auth_for(&card, token)) {
            builder = builder.with_interceptor(Arc::new(auth));
        }
        let factory = builder.build();
        Ok(Agent {
            client: factory.create_from_card(&card).await?,
            // This client leaves the choice to its caller.
            streams: card.capabilities.streaming == Some(true),
        })
    }

    /// Sends the message, and takes each event into `now`, until the user gives up.
    /// A cancel takes the task's id. So such a send does not block, and its first event is waited for.
    async fn follow(
        &self,
        message: Message,
        now: &mut Progress,
        gives_up_at: Option<Instant>,
    ) -> Outcome<()> {
        let request = SendMessageRequest {
            message,
            configuration: gives_up_at.map(|_| SendMessageConfiguration {
                accepted_output_modes: None,
                task_push_notification_config: None,
                history_length: None,
                return_immediately: Some(true),
            }),
            metadata: None,
            tenant: None,
        };
        if !self.streams {
            now.take(match self.client.send_message(&request).await? {
                SendMessageResponse::Task(task) => StreamResponse::Task(task),
                SendMessageResponse::Message(reply) => StreamResponse::Message(reply),
            });
            return Ok(());
        }
        let mut events = self.client.send_streaming_message(&request).await?;
        let mut next = events.next().await;
        while let Some(event) = next {
            if !now.take(event?) {
                break;
            }
            next = match gives_up_at {
                Some(deadline) => timeout_at(deadline, events.next()).await.unwrap_or(None),
                None => events.next().await,
            };
        }
        Ok(())
    }

    /// One turn, which goes on from the turn before.
    async fn say(&self, turn: &Turn, before: &Progress) -> Outcome<Progress> {
        let parts = turn.parts.clone().unwrap_or(vec![Part::text(&turn.text)]);
        let mut message = Message::new(Role::User, parts);
        message.metadata = turn.metadata.clone();
        message.context_id = before.context_id.clone();
        let mut now = Progress::default();
        if before.is_asking() {
            message.task_id = before.task_id.clone();
            now.artifacts = before.artifacts.clone();
        }
        let patience = turn.cancel_after.map(Duration::from_secs_f64);
        let gives_up_at = patience.map(|patience| Instant::now() + patience);
        self.follow(message, &mut now, gives_up_at).await?;
        if let (Some(deadline), Some(id)) = (gives_up_at, now.running_task()) {
            sleep_until(deadline).await;
            let request = CancelTaskRequest {
                id,
                metadata: None,
                tenant: None,
            };
            now.status = Some(self.client.cancel_task(&request).await?.status);
        }
        Ok(now)
    }
}

async fn converse(user: &User) -> Value {
    let agent = match Agent::connect(user).await {
        Ok(agent) => agent,
        Err(error) => return json!({"turns": [{"error": error.to_string()}]}),
    };
    let mut results = vec![];
    let mut before = Progress::default();
    for turn in &user.turns {
        match agent.say(turn, &before).await {
            Ok(now) => {
                results.push(now.result());
                before = now;
            }
            Err(error) => results.push(json!({"error": error.to_string()})),
        }
    }
    json!({"turns": results})
}

#[tokio::main]
async fn main() -> Outcome<()> {
    for line in std::io::stdin().lines() {
        let job: User = serde_json::from_str(&line?)?;
        let conversations = std::iter::once(&job).chain(&job.others).map(converse);
        let mut results = vec![];
        if job.together {
            results = join_all(conversations).await;
        } else {
            for conversation in conversations {
                results.push(conversation.await);
            }
        }
        let (first, others) = (&results[0], &results[1..]);
        println!("{}", json!({"turns": first["turns"], "others": others}));
    }
    Ok(())
}

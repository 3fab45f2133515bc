// A driver for the official Go client. It is main.go, beside a go.mod. Run:
//
//	mockagent driver a2a-go -o .
//	go mod tidy
//	go build -o driver .
//	mockagent check --driver -- ./driver
//
// The client yields events, so this driver puts them together. It adds no fallback of its own.
// It turns on what the SDK offers: protocol 0.3, a base URL with a path, credentials and the check of signatures.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2aclient"
	"github.com/a2aproject/a2a-go/v2/a2aclient/agentcard"
	"github.com/a2aproject/a2a-go/v2/a2acompat/a2av0"
	"github.com/a2aproject/a2a-go/v2/a2acrypto"
)

type turn struct {
	Text        string
	Parts       []*a2a.Part
	Metadata    map[string]any
	CancelAfter float64
}

// A job is its first user.
type user struct {
	URL      string
	Token    string
	Turns    []turn
	Others   []user
	Together bool
}

type object = map[string]any

// What the events of one turn add up to.
type outcome struct {
	a2a.Task
	reply *a2a.Message
}

var output sync.Mutex

func write(line object) {
	output.Lock()
	defer output.Unlock()
	if err := json.NewEncoder(os.Stdout).Encode(line); err != nil {
		panic(err)
	}
}

func textOf(parts []*a2a.Part) (text string) {
	for _, part := range parts {
		text += part.Text()
	}
	return text
}

func isAsking(status a2a.TaskStatus) bool {
	return status.State == a2a.TaskStateInputRequired || status.State == a2a.TaskStateAuthRequired
}

func (o *outcome) addArtifact(artifact *a2a.Artifact, isAppended bool) {
	known := slices.IndexFunc(o.Artifacts, func(each *a2a.Artifact) bool { return each.ID == artifact.ID })
	switch {
	case known < 0:
		o.Artifacts = append(o.Artifacts, artifact)
	case isAppended:
		o.Artifacts[known].Parts = append(o.Artifacts[known].Parts, artifact.Parts...)
	default:
		o.Artifacts[known] = artifact
	}
}

func (o *outcome) setStatus(status a2a.TaskStatus) {
	o.Status = status
	if status.State == a2a.TaskStateWorking && status.Message != nil {
		write(object{"progress": textOf(status.Message.Parts)})
	}
}

// follow sends the message, and takes each event into the outcome. It calls onEvent at each.
func (o *outcome) follow(ctx context.Context, client *a2aclient.Client, request *a2a.SendMessageRequest, onEvent func()) error {
	for event, err := range client.SendStreamingMessage(ctx, request) {
		if err != nil {
			return err
		}
		onEvent()
		o.ContextID = event.TaskInfo().ContextID
		switch event := event.(type) {
		case *a2a.Message:
			o.reply = event
		case *a2a.Task:
			o.ID = event.ID
			o.setStatus(event.Status)
			for _, artifact := range event.Artifacts {
				o.addArtifact(artifact, false)
			}
		case *a2a.TaskArtifactUpdateEvent:
			o.ID = event.TaskID
			o.addArtifact(event.Artifact, event.Append)
		case *a2a.TaskStatusUpdateEvent:
			o.ID = event.TaskID
			o.setStatus(event.Status)
			if isAsking(event.Status) {
				return nil
			}
		}
	}
	if o.ID == "" && o.reply == nil {
		return errors.New("the agent sent neither a task nor a message")
	}
	return nil
}

// A cancel takes the task's id. So the send does not block, and the user's giving up waits for the first event.
func (o *outcome) followAndCancel(ctx context.Context, client *a2aclient.Client, message *a2a.Message, patience time.Duration) error {
	deadline := time.Now().Add(patience)
	following, giveUp := context.WithCancel(ctx)
	defer giveUp()
	request := &a2a.SendMessageRequest{Message: message, Config: &a2a.SendMessageConfig{ReturnImmediately: true}}
	err := o.follow(following, client, request, sync.OnceFunc(func() { time.AfterFunc(time.Until(deadline), giveUp) }))
	if err != nil && following.Err() == nil {
		return err
	}
	if o.Status.State != a2a.TaskStateSubmitted && o.Status.State != a2a.TaskStateWorking {
		return nil
	}
	<-following.Done()
	task, err := client.CancelTask(ctx, &a2a.CancelTaskRequest{ID: o.ID})
	if err == nil {
		o.Status = task.Status
	}
	return err
}

func (o *outcome) result() object {
	if o.ID == "" {
		return object{"text": textOf(o.reply.Parts), "parts": o.reply.Parts}
	}
	parts := []*a2a.Part{}
	if o.Status.State == a2a.TaskStateCompleted && len(o.Artifacts) > 0 {
		for _, artifact := range o.Artifacts {
			parts = append(parts, artifact.Parts...)
		}
	} else if o.Status.Message != nil {
		parts = o.Status.Message.Parts
	}
	parts = slices.DeleteFunc(parts, func(part *a2a.Part) bool { return part.Content == nil })
	return object{"text": textOf(parts), "parts": parts, "state": o.Status.State}
}

// say is one turn, which goes on from the outcome of the turn before.
func say(ctx context.Context, client *a2aclient.Client, said turn, before *outcome) (*outcome, error) {
	message := a2a.NewMessage(a2a.MessageRoleUser, a2a.NewTextPart(said.Text))
	if said.Parts != nil {
		message.Parts = said.Parts
	}
	message.Metadata = said.Metadata
	message.ContextID = before.ContextID
	now := &outcome{}
	if isAsking(before.Status) {
		message.TaskID = before.ID
		now.Artifacts = before.Artifacts
	}
	if said.CancelAfter > 0 {
		return now, now.followAndCancel(ctx, client, message, time.Duration(said.CancelAfter*float64(time.Second)))
	}
	return now, now.follow(ctx, client, &a2a.SendMessageRequest{Message: message}, func() {})
}

// token is the user's one credential, for whichever scheme the card names.
type token string

func (t token) Get(context.Context, a2aclient.SessionID, a2a.SecuritySchemeName) (a2aclient.AuthCredential, error) {
	if t == "" {
		return "", a2aclient.ErrCredentialNotFound
	}
	return a2aclient.AuthCredential(t), nil
}

func connect(ctx context.Context, u user) (*a2aclient.Client, error) {
	ownKeys := []string{strings.TrimSuffix(u.URL, "/") + "/.well-known/jwks.json"} // the only ones that are trusted
	resolver := agentcard.Resolver{
		CardParser: a2av0.NewAgentCardParser(),
		Verifier:   a2acrypto.NewVerifier(a2acrypto.VerifierConfig{KeyResolver: a2acrypto.NewJWKSKeyResolver(nil, ownKeys)}),
	}
	// With no path given, it would take a URL that has one for the card's own.
	card, err := resolver.Resolve(ctx, u.URL, agentcard.WithPath(".well-known/agent-card.json"))
	if err != nil {
		return nil, err
	}
	auth := &a2aclient.AuthInterceptor{Service: token(u.Token)}
	return a2aclient.NewFromCard(ctx, card,
		a2aclient.WithCallInterceptors(auth),
		a2av0.WithJSONRPCTransport(a2av0.JSONRPCTransportConfig{}),
		a2av0.WithRESTTransport(a2av0.RESTTransportConfig{}),
	)
}

func converse(u user) object {
	ctx := a2aclient.AttachSessionID(context.Background(), "user")
	client, err := connect(ctx, u)
	if err != nil {
		return object{"turns": []object{{"error": err.Error()}}}
	}
	var results []object
	before := &outcome{}
	for _, said := range u.Turns {
		now, err := say(ctx, client, said, before)
		if err != nil {
			results = append(results, object{"error": err.Error()})
			continue
		}
		results = append(results, now.result())
		before = now
	}
	return object{"turns": results}
}

func main() {
	for jobs := json.NewDecoder(os.Stdin); jobs.More(); {
		var job user
		if err := jobs.Decode(&job); err != nil {
			panic(err)
		}
		results := make([]object, 1+len(job.Others))
		var running sync.WaitGroup
		for number, each := range append([]user{job}, job.Others...) {
			running.Go(func() { results[number] = converse(each) })
			if !job.Together {
				running.Wait()
			}
		}
		running.Wait()
		write(object{"turns": results[0]["turns"], "others": results[1:]})
	}
}

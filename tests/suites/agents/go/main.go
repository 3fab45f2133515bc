// A small agent on the official Go server, for the tests of `mockagent record`. It prints its URL.
package main

import (
	"context"
	"fmt"
	"iter"
	"log"
	"net"
	"net/http"

	"github.com/a2aproject/a2a-go/v2/a2a"
	"github.com/a2aproject/a2a-go/v2/a2asrv"
)

func eventsFor(call *a2asrv.ExecutorContext) []a2a.Event {
	status := func(state a2a.TaskState, text string) a2a.Event {
		return a2a.NewStatusUpdateEvent(call, state, a2a.NewMessageForTask(a2a.MessageRoleAgent, call, a2a.NewTextPart(text)))
	}
	done := a2a.NewStatusUpdateEvent(call, a2a.TaskStateCompleted, nil)
	said := call.Message.Parts[0].Text()
	if call.StoredTask != nil {
		return []a2a.Event{a2a.NewArtifactEvent(call, a2a.NewTextPart("Booked for "+said+".")), done}
	}
	task := a2a.NewSubmittedTask(call, call.Message)
	switch said {
	case "ping":
		return []a2a.Event{a2a.NewMessage(a2a.MessageRoleAgent, a2a.NewTextPart("pong"))}
	case "fail":
		return []a2a.Event{task, status(a2a.TaskStateFailed, "The ledger is locked.")}
	case "book":
		return []a2a.Event{task, status(a2a.TaskStateInputRequired, "Which day?")}
	case "files":
		parts := []*a2a.Part{a2a.NewDataPart(map[string]any{"count": 11}), a2a.NewRawPart([]byte{0, 1, 255})}
		return []a2a.Event{task, a2a.NewArtifactEvent(call, parts...), done}
	}
	first := a2a.NewArtifactEvent(call, a2a.NewTextPart("Eleven "))
	second := a2a.NewArtifactUpdateEvent(call, first.Artifact.ID, a2a.NewTextPart("herons."))
	return []a2a.Event{task, status(a2a.TaskStateWorking, "Counting."), first, second, done}
}

func execute(_ context.Context, call *a2asrv.ExecutorContext) iter.Seq2[a2a.Event, error] {
	return func(yield func(a2a.Event, error) bool) {
		for _, event := range eventsFor(call) {
			if !yield(event, nil) {
				return
			}
		}
	}
}

func main() {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	url := fmt.Sprintf("http://%s/", listener.Addr())
	card := &a2a.AgentCard{
		Name:                "Go agent",
		Description:         "Counts herons.",
		Version:             "1",
		SupportedInterfaces: []*a2a.AgentInterface{a2a.NewAgentInterface(url+"rpc", a2a.TransportProtocolJSONRPC)},
		DefaultInputModes:   []string{"text/plain"},
		DefaultOutputModes:  []string{"text/plain"},
		Capabilities:        a2a.AgentCapabilities{Streaming: true},
		Skills:              []a2a.AgentSkill{{ID: "count", Name: "Count", Description: "Counts.", Tags: []string{"birds"}}},
	}
	http.Handle("/rpc", a2asrv.NewJSONRPCHandler(a2asrv.NewHandler(a2asrv.AgentExecutorFunc(execute))))
	http.Handle(a2asrv.WellKnownAgentCardPath, a2asrv.NewStaticAgentCardHandler(card))
	fmt.Println(url)
	log.Fatal(http.Serve(listener, nil))
}

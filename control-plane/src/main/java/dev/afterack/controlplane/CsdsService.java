package dev.afterack.controlplane;

import io.envoyproxy.envoy.service.status.v3.ClientStatusDiscoveryServiceGrpc.ClientStatusDiscoveryServiceImplBase;
import io.envoyproxy.envoy.service.status.v3.ClientStatusRequest;
import io.envoyproxy.envoy.service.status.v3.ClientStatusResponse;
import io.grpc.Status;
import io.grpc.stub.ServerCallStreamObserver;
import io.grpc.stub.StreamObserver;

/** Answers each CSDS request, fetched or streamed, with one response. */
final class CsdsService extends ClientStatusDiscoveryServiceImplBase {
  private final NodeReports reports;
  private final KnownContents knownContents = new KnownContents();

  CsdsService(NodeReports reports) {
    this.reports = reports;
  }

  @Override
  public void fetchClientStatus(
      ClientStatusRequest request, StreamObserver<ClientStatusResponse> responses) {
    if (answer(request, responses)) {
      responses.onCompleted();
    }
  }

  @Override
  public StreamObserver<ClientStatusRequest> streamClientStatus(
      StreamObserver<ClientStatusResponse> responses) {
    return new Conversation((ServerCallStreamObserver<ClientStatusResponse>) responses);
  }

  /** Returns whether the call is still open. */
  private boolean answer(
      ClientStatusRequest request, StreamObserver<ClientStatusResponse> responses) {
    ClientStatusResponse.Builder response = ClientStatusResponse.newBuilder();
    try {
      response.addAllConfig(
          knownContents.abridge(
              request,
              reports.report(
                  NodeMatchers.compile(request.getNodeMatchersList()),
                  !request.getExcludeResourceContents())));
    } catch (NodeMatchers.InvalidMatcherException e) {
      responses.onError(Status.INVALID_ARGUMENT.withDescription(e.getMessage()).asException());
      return false;
    }
    responses.onNext(response.build());
    return true;
  }

  /** Reads a request only once the last response has left, so a slow reader piles nothing up. */
  private final class Conversation implements StreamObserver<ClientStatusRequest> {
    private final ServerCallStreamObserver<ClientStatusResponse> responses;
    private boolean open = true;
    private boolean reading;

    Conversation(ServerCallStreamObserver<ClientStatusResponse> responses) {
      this.responses = responses;
      responses.disableAutoRequest();
      responses.setOnReadyHandler(this::readIfReady);
      responses.setOnCancelHandler(() -> open = false);
    }

    private void readIfReady() {
      if (open && !reading && responses.isReady()) {
        reading = true;
        responses.request(1);
      }
    }

    @Override
    public void onNext(ClientStatusRequest request) {
      reading = false;
      open = open && answer(request, responses);
      readIfReady();
    }

    @Override
    public void onError(Throwable error) {
      open = false;
    }

    @Override
    public void onCompleted() {
      if (open) {
        responses.onCompleted();
      }
    }
  }
}

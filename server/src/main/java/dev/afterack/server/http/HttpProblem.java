package dev.afterack.server.http;

/** A request that is refused, with what its problem details say. */
final class HttpProblem extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final int status;

  HttpProblem(int status, String detail) {
    super(detail, null, false, false);
    this.status = status;
  }

  static HttpProblem badRequest(String detail) {
    return new HttpProblem(400, detail);
  }

  static HttpProblem notFound(String detail) {
    return new HttpProblem(404, detail);
  }

  int status() {
    return status;
  }
}

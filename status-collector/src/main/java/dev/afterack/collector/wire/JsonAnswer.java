package dev.afterack.collector.wire;

/** An answer that is a JSON object with one list, which is taken piece by piece. */
abstract class JsonAnswer<T> implements AnswerParser<T> {
  private final JsonSplitter splitter;
  private final String list;
  private boolean sawList;
  private boolean sawOther;
  private Footprint footprint = Footprint.UNLIMITED;

  /** With two levels, the pieces are the fields of the list's elements. */
  JsonAnswer(String list, int levels) {
    this.list = list;
    this.splitter =
        new JsonSplitter(
            levels,
            new JsonSplitter.Pieces() {
              @Override
              public boolean wants(String root, String field) {
                return root.equals(list) && JsonAnswer.this.wants(field);
              }

              @Override
              public void rootField(String name) {
                sawList |= name.equals(list);
                sawOther |= !name.equals(list);
              }

              @Override
              public void accept(String field, Json piece) {
                take(field, piece);
              }
            });
  }

  boolean wants(String field) {
    return true;
  }

  /** Whether Envoy leaves the list out when it is empty. */
  boolean mayLackList() {
    return true;
  }

  abstract void take(String field, Json piece);

  abstract T result();

  @Override
  public final void chargeTo(Footprint next) {
    footprint = next;
    splitter.chargeTo(next);
  }

  final Footprint footprint() {
    return footprint;
  }

  @Override
  public final void feed(byte[] bytes, int offset, int length) {
    splitter.feed(bytes, offset, length);
  }

  @Override
  public final T finish() {
    splitter.finish();
    // Some other object must not pass for "there are none".
    if (!sawList && (sawOther || !mayLackList())) {
      throw MalformedAnswerException.foreign("it has no \"" + list + "\" field");
    }
    return result();
  }
}

package dev.afterack.server.cli;

import dev.afterack.model.Word;

/** The values of {@code --format}. */
enum Format implements Word {
  TEXT,
  JSON
}

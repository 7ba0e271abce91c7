package dev.afterack.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import dev.afterack.model.Word;
import dev.afterack.server.config.Auth;
import dev.afterack.server.json.Json;
import org.jspecify.annotations.Nullable;

/**
 * Someone who is answered.
 *
 * @param name the user, or the token's name; null if there is none
 */
record Caller(Via via, @Nullable String name, Auth.Role role) {
  /** How the caller was let in. */
  enum Via implements Word {
    OPEN,
    TOKEN,
    PROXY
  }

  void require(Auth.Role needed) {
    if (!role.includes(needed)) {
      throw new HttpProblem(
          403, "Your role is " + role.word() + " (expected: " + needed.word() + ")");
    }
  }

  /** A signed-in user cannot claim another name. Whoever holds a token can, beside the token's. */
  String author(String claimed) {
    if (name == null) {
      return claimed;
    }
    return via == Via.PROXY || claimed.isEmpty() ? name : claimed + " via " + name;
  }

  JsonNode toJson(@Nullable String signOutUrl) {
    return Json.object()
        .put("via", via.word())
        .put("name", name)
        .put("role", role.word())
        .put("maySilence", role.includes(Auth.Role.SILENCE))
        .put("signOutUrl", via == Via.PROXY ? signOutUrl : null);
  }
}

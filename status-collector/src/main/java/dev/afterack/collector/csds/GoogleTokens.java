package dev.afterack.collector.csds;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.auth.oauth2.ExternalAccountCredentials;
import com.google.auth.oauth2.GoogleCredentials;
import com.google.auth.oauth2.ImpersonatedCredentials;
import com.google.auth.oauth2.ServiceAccountCredentials;
import com.google.auth.oauth2.UserCredentials;
import dev.afterack.collector.credentials.Rotating;
import dev.afterack.collector.targets.AdminAddress;
import io.grpc.Status;
import io.grpc.StatusException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Google's access tokens. Only this class touches that library, which loads when it is first used.
 */
final class GoogleTokens {
  private static final String SCOPE = "https://www.googleapis.com/auth/cloud-platform";

  private final CsdsSource.Google settings;
  private @Nullable Supplier<GoogleCredentials> credentials;

  GoogleTokens(CsdsSource.Google settings) {
    this.settings = settings;
  }

  /** It blocks while a token is fetched or renewed. */
  void forEachHeader(AdminAddress audience, BiConsumer<String, String> request)
      throws StatusException {
    try {
      credentials()
          .getRequestMetadata(URI.create("https://" + audience + "/"))
          .forEach((name, values) -> values.forEach(value -> request.accept(name, value)));
    } catch (IOException | IllegalArgumentException e) {
      throw Status.UNAUTHENTICATED
          .withDescription("Afterack got no Google token: " + e.getMessage())
          .asException();
    }
  }

  private GoogleCredentials credentials() throws IOException {
    if (credentials == null) {
      Path file = settings.credentialsFile();
      if (file == null) {
        GoogleCredentials found = prepared(GoogleCredentials.getApplicationDefault());
        credentials = () -> found;
      } else {
        credentials = Rotating.of(List.of(file), texts -> prepared(parse(file, texts.get(0))))::get;
      }
    }
    return credentials.get();
  }

  private GoogleCredentials prepared(GoogleCredentials found) {
    GoogleCredentials scoped = found.createScoped(SCOPE);
    String project = settings.quotaProject();
    return project == null ? scoped : scoped.createWithQuotaProject(project);
  }

  private static GoogleCredentials parse(Path file, String text) {
    try {
      InputStream bytes = new ByteArrayInputStream(text.getBytes(StandardCharsets.UTF_8));
      return switch (new ObjectMapper().readTree(text).path("type").asText()) {
        case "authorized_user" -> UserCredentials.fromStream(bytes);
        case "external_account" -> ExternalAccountCredentials.fromStream(bytes);
        case "impersonated_service_account" -> ImpersonatedCredentials.fromStream(bytes);
        default -> ServiceAccountCredentials.fromStream(bytes);
      };
    } catch (IOException | RuntimeException e) {
      // The cause may quote the key.
      throw new IllegalArgumentException(
          file + ": unusable (expected: a Google credentials file in JSON)");
    }
  }
}

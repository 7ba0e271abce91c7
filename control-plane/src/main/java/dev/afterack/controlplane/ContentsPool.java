package dev.afterack.controlplane;

import com.google.common.collect.MapMaker;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.protobuf.Any;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;
import com.google.protobuf.WireFormat;
import io.envoyproxy.envoy.service.discovery.v3.Resource;
import java.io.IOException;
import java.util.Map;

/** Keeps one {@link Contents} for each distinct resource, while a stream or a snapshot has it. */
final class ContentsPool {
  private static final String WRAPPER_TYPE_URL =
      "type.googleapis.com/envoy.service.discovery.v3.Resource";

  private record Key(String typeUrl, HashCode bytes) {}

  private final Map<Key, Contents> byBytes = new MapMaker().weakValues().makeMap();
  private final Map<Message, Contents> byIdentity = new MapMaker().weakKeys().makeMap();
  private final MessageTypes types;

  ContentsPool(MessageTypes types) {
    this.types = types;
  }

  Contents sent(Any resource) {
    Key key =
        new Key(
            resource.getTypeUrl(), Hashing.sha256().hashBytes(resource.getValue().toByteArray()));
    return byBytes.computeIfAbsent(key, unused -> create(resource));
  }

  Contents intended(Message resource) {
    return byIdentity.computeIfAbsent(resource, unused -> sent(Any.pack(resource)));
  }

  private Contents create(Any resource) {
    if (resource.getTypeUrl().equals(WRAPPER_TYPE_URL)
        && types.unpack(resource) instanceof Resource wrapper) {
      return new Contents(wrapper.getName(), wrapper.getResource(), types);
    }
    return new Contents(stringField(resource.getValue(), nameField(resource)), resource, types);
  }

  /** Every type of Envoy's has its name first, which is also the best guess for an unknown one. */
  private int nameField(Any resource) {
    Message type = types.find(resource.getTypeUrl());
    FieldDescriptor name =
        type == null ? null : type.getDescriptorForType().findFieldByName("name");
    return name == null ? 1 : name.getNumber();
  }

  /** Reads one field without parsing the rest, since this runs while a response waits. */
  private static String stringField(ByteString message, int number) {
    CodedInputStream in = message.newCodedInput();
    try {
      for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
        if (WireFormat.getTagFieldNumber(tag) == number
            && WireFormat.getTagWireType(tag) == WireFormat.WIRETYPE_LENGTH_DELIMITED) {
          return PrivateKeys.remove(in.readString());
        }
        in.skipField(tag);
      }
      return "";
    } catch (IOException malformed) {
      return "";
    }
  }
}

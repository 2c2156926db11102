package job.support;

import com.fasterxml.jackson.databind.node.ObjectNode;

/** A record, or an object within one. */
public interface Row {
  ObjectNode toJson();
}

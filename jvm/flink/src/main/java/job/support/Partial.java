package job.support;

import java.util.Set;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.common.typeinfo.Types;

/** The running state of one aggregate. It is a POJO, so that Flink needs no Kryo for it. */
public final class Partial {
  public static final TypeInformation<Partial[]> ARRAY = Types.OBJECT_ARRAY(Types.POJO(Partial.class));

  public long count;
  public double sum;
  /** The sum's digits while it is too long for a double, else null. */
  public String longSum;
  /** The best value so far, with the event time of its row. */
  public Json best;
  public long bestTime;
  public Set<String> distinct;
}

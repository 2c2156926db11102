package job.replay;

import java.io.IOException;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.runtime.state.AbstractKeyedStateBackend;
import org.apache.flink.runtime.state.KeyedStateBackendParametersImpl;
import org.apache.flink.runtime.state.StateBackendFactory;
import org.apache.flink.runtime.state.hashmap.HashMapStateBackend;

/** Flink's default state backend, with times to live that go by the simulated clock. */
public final class SimulatedTtl extends HashMapStateBackend
    implements StateBackendFactory<SimulatedTtl> {
  @Override
  public SimulatedTtl createFromConfig(ReadableConfig config, ClassLoader loader) {
    return this;
  }

  @Override
  public SimulatedTtl configure(ReadableConfig config, ClassLoader loader) {
    return this;
  }

  @Override
  public <K> AbstractKeyedStateBackend<K> createKeyedStateBackend(
      KeyedStateBackendParameters<K> parameters) throws IOException {
    return super.createKeyedStateBackend(
        new KeyedStateBackendParametersImpl<>(parameters).setTtlTimeProvider(() -> Simulation.now));
  }
}

package dev.afterack.server.config;

import dev.afterack.collector.csds.CsdsSource;
import dev.afterack.collector.targets.AdminAccess;
import dev.afterack.collector.targets.Target;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where proxies are found and asked.
 *
 * @param probe whether their listeners may be connected to
 */
public record Sources(
    List<Target> admin,
    @Nullable Path targetsFile,
    List<CsdsSource> csds,
    boolean probe,
    Kubernetes kubernetes,
    Istiod istiod,
    AdminAccess adminAccess) {
  public Sources(
      List<Target> admin,
      @Nullable Path targetsFile,
      List<CsdsSource> csds,
      boolean probe,
      Kubernetes kubernetes,
      Istiod istiod) {
    this(admin, targetsFile, csds, probe, kubernetes, istiod, AdminAccess.NONE);
  }

  public Sources(List<Target> admin, @Nullable Path targetsFile, List<CsdsSource> csds) {
    this(admin, targetsFile, csds, false);
  }

  public Sources(
      List<Target> admin, @Nullable Path targetsFile, List<CsdsSource> csds, boolean probe) {
    this(admin, targetsFile, csds, probe, Kubernetes.NONE, Istiod.UNSET);
  }

  public boolean isEmpty() {
    return admin.isEmpty()
        && targetsFile == null
        && csds.isEmpty()
        && !kubernetes.isGiven()
        && istiod.named().isEmpty();
  }

  /** With the defaults of a process that polls without end. */
  public Sources forServing() {
    return new Sources(admin, targetsFile, csds, probe, kubernetes.budgeted(), istiod, adminAccess);
  }

  /** Each kind of source that is named here replaces the same kind in the others. */
  Sources over(Sources others) {
    return new Sources(
        admin.isEmpty() ? others.admin : admin,
        targetsFile == null ? others.targetsFile : targetsFile,
        csds.isEmpty() ? others.csds : csds,
        probe || others.probe,
        kubernetes.over(others.kubernetes),
        istiod.over(others.istiod),
        others.adminAccess);
  }

  Sources with(AdminAccess access) {
    return new Sources(admin, targetsFile, csds, probe, kubernetes, istiod, access);
  }
}

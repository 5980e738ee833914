# A blind package gets no labels, and the lab scores it against its own.
blind: true
description:
  en: Ranks services by how far their metrics moved during the fault.
  zh: 按故障期间指标的变化幅度对服务排序。

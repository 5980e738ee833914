# A blind package gets labels for training only, and the lab scores it against its own.
blind: true
description:
  en: Names a fault after the training example whose metrics moved most alike.
  zh: 以指标变化最相似的训练样本判断故障类型。

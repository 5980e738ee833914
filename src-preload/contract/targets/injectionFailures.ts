import type { Bilingual } from '../language';

export const injectionFailures = {
  'probe-status': {
    en: 'The probe "{probe}" got HTTP status {status}.',
    zh: '探针“{probe}”收到 HTTP 状态码 {status}。',
  },
  'probe-timeout': {
    en: 'The probe "{probe}" got no answer within {timeout}.',
    zh: '探针“{probe}”在 {timeout} 内未收到响应。',
  },
  'probe-too-high': {
    en: 'The probe "{probe}" read {value}, which is not below {limit}.',
    zh: '探针“{probe}”的读数为 {value}，未低于 {limit}。',
  },
  'probe-too-low': {
    en: 'The probe "{probe}" read {value}, which is not above {limit}.',
    zh: '探针“{probe}”的读数为 {value}，未高于 {limit}。',
  },
  'probe-empty': {
    en: 'The query of the probe "{probe}" matched no series. If that is healthy, end the query with "or vector(0)".',
    zh: '探针“{probe}”的查询未匹配到任何序列。若这属于正常情况，请在查询末尾加上“or vector(0)”。',
  },
  'probe-not-a-number': {
    en: 'The query of the probe "{probe}" gave NaN, as a ratio does when there is no traffic.',
    zh: '探针“{probe}”的查询结果为 NaN，比率在没有流量时便会如此。',
  },
  'probe-needs-metrics': {
    en: 'The probe "{probe}" is a PromQL query. Add a metrics section to the target.',
    zh: '探针“{probe}”是 PromQL 查询，请为目标系统添加 metrics 部分。',
  },
  'fault-not-taken-hold': {
    en: 'The fault {name} had not taken hold after {seconds} s, and was removed. {detail}',
    zh: '故障 {name} 在 {seconds} 秒后仍未生效，已被移除。{detail}',
  },
  'fault-not-started': {
    en: 'The fault {name} did not take hold. {detail}',
    zh: '故障 {name} 未能生效。{detail}',
  },
  'fault-overlaps': {
    en: 'The fault {other} has not ended, and undoing one would undo the other. Wait for it, or stop it.',
    zh: '故障 {other} 尚未结束，撤销其中一个会同时撤销另一个。请等待其结束，或先停止它。',
  },
  'fault-already-active': {
    en: 'A fault named {name} has not ended. Wait for it, or stop it.',
    zh: '名为 {name} 的故障尚未结束。请等待其结束，或先停止它。',
  },
  'fault-journal-damaged': {
    en: 'The record of a fault is damaged, so it could not be undone. Check the system by hand, then delete {path}.',
    zh: '某个故障的记录已损坏，无法撤销。请手动检查系统，然后删除 {path}。',
  },
  'command-not-offered': {
    en: 'This target has no command "{template}". It has: {offered}.',
    zh: '该目标系统没有命令“{template}”。可用的命令：{offered}。',
  },
  'command-service-not-listed': {
    en: '{service} is not listed under faults.services, so it may not be touched.',
    zh: '{service} 未列在 faults.services 中，因此不得对其操作。',
  },
  'command-pod-not-listed': {
    en: 'A command on {service} hits {pod}, and no other pod.',
    zh: '针对 {service} 的命令只作用于 {pod}，不能选择其他 Pod。',
  },
  'command-value-missing': {
    en: 'The command "{template}" needs the value "{value}". Add it to the service {service}.',
    zh: '命令“{template}”需要取值“{value}”。请将其添加到服务 {service}。',
  },
  'command-program-missing': {
    en: 'The command "{template}" runs {program}, which is not found or not executable. Install it, or give its path.',
    zh: '命令“{template}”要运行 {program}，但找不到该程序或其不可执行。请安装它，或给出其路径。',
  },
  'command-process-newer': {
    en: 'The process {pid} began after the target file was saved, so it may not be {service}. Check the id, and save the file again.',
    zh: '进程 {pid} 在目标系统文件保存之后才启动，因此可能不是 {service}。请核对该 ID，然后重新保存文件。',
  },
  'command-process-missing': {
    en: 'No process has the id {pid}. Correct the entry of the service {service}.',
    zh: '不存在 ID 为 {pid} 的进程。请更正服务 {service} 的条目。',
  },
  'command-undo-failed': {
    en: 'The stop command failed: {detail}',
    zh: '停止命令执行失败：{detail}',
  },
  'command-guard-failed': {
    en: 'The guard process that ends a fault is not working: {detail}',
    zh: '负责结束故障的守护进程无法工作：{detail}',
  },
} satisfies Record<string, Bilingual>;

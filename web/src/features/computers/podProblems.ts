import type { Pod } from "@/api";
import { strings } from "@/i18n";

const t = strings("podProblems", {
  en: {
    pod_unschedulable: "The cluster has no place for it. It starts when there is room.",
    pod_image: "Its image cannot be pulled. The operator should check the image’s name and access.",
    pod_quota: "The cluster’s quota has no room for it. It starts when there is room.",
    pod_refused: "Kubernetes refused it. The operator should check the pod settings and permissions.",
    pod_crashed: "It stopped unexpectedly, and is started again after a pause.",
    pod_out_of_memory: "It ran out of memory, and is started again. The operator can give it more.",
    pod_no_link: "It did not connect in time. The operator should check its volume and network.",
    pod_api_away: "Kubernetes is not answering. This goes on when it is back.",
    pod_off: "The operator has turned pods off. Move its agent to another computer.",
  },
  zh: {
    pod_unschedulable: "集群里没有位置运行这个 Pod，有空间后就会启动。",
    pod_image: "无法拉取 Pod 的镜像。请运维人员检查镜像名称和访问权限。",
    pod_quota: "集群配额不足，有余量后 Pod 就会启动。",
    pod_refused: "Kubernetes 拒绝了这个 Pod。请运维人员检查 Pod 设置和权限。",
    pod_crashed: "Pod 意外停止，稍后会重新启动。",
    pod_out_of_memory: "Pod 内存耗尽，稍后会重新启动。运维人员可以调高内存。",
    pod_no_link: "Pod 未能及时连接。请运维人员检查它的存储卷和网络。",
    pod_api_away: "Kubernetes 没有响应，恢复后会自动继续。",
    pod_off: "运维人员已关闭 Pod 功能。请把智能体移到其他电脑。",
  },
});

export const podProblem = (problem: NonNullable<Pod["problem"]>) => t(problem);

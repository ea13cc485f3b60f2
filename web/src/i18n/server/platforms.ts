export const sentences = {
  "On Windows a path on {} starts with {}\\.": "在 Windows 上，{} 上的路径须以 {}\\ 开头。",
  "On Windows a name cannot hold {}.": "在 Windows 上，名称不能含有 {}。",
  "On Windows {} names a device.": "在 Windows 上，{} 是设备名。",
  "On Windows a name cannot end in a dot or a space.": "在 Windows 上，名称不能以点或空格结尾。",
  "On Windows {} may be short for another name.": "在 Windows 上，{} 可能是另一个名称的缩写。",
  "This computer has no shell. A person can install Git for Windows.":
    "这台电脑没有 Shell，可以安装 Git for Windows。",
  "Cannot run {}: {}": "无法运行 {}：{}",
};

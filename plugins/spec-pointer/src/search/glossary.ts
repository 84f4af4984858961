// Common words of software in Chinese and English, so that a question in one language finds a spec in the other.
const GLOSSARY = `
用户 user; 账户 account; 账号 account; 登录 login; 注销 logout; 注册 register signup; 密码 password; 认证 authentication;
授权 authorization; 权限 permission; 角色 role; 令牌 token; 密钥 key secret; 凭据 credential; 加密 encrypt; 安全 security;
私有 private; 公开 public; 共享 share; 会话 session; 对话 conversation; 消息 message; 通知 notification; 邮件 email;
评论 comment; 回复 reply; 发送 send; 接收 receive; 送达 deliver; 队列 queue; 订阅 subscribe; 事件 event; 轮询 poll;
订单 order; 支付 payment; 付款 pay; 退款 refund; 发票 invoice; 账单 billing; 价格 price; 折扣 discount; 库存 inventory;
购物车 cart; 商品 product; 客户 customer; 配送 shipping; 金额 amount; 余额 balance; 税 tax; 合同 contract; 审批 approval;
创建 create; 新建 new; 添加 add; 删除 delete remove; 修改 modify; 编辑 edit; 更新 update; 保存 save; 读取 read; 写入 write;
复制 copy; 粘贴 paste; 移动 move; 重命名 rename; 撤销 undo; 取消 cancel; 确认 confirm; 打开 open; 关闭 close; 启动 start launch;
停止 stop; 暂停 pause; 重启 restart; 恢复 restore resume; 重试 retry; 归档 archive; 备份 backup; 迁移 migrate; 导入 import;
导出 export; 上传 upload; 下载 download; 同步 sync; 刷新 refresh; 加载 load; 安装 install; 卸载 uninstall; 升级 upgrade;
初始化 init; 搜索 search; 查找 find; 查询 query; 筛选 filter; 过滤 filter; 排序 sort; 顺序 order; 分页 pagination; 选择 select;
切换 switch; 显示 show display; 隐藏 hide; 展开 expand; 折叠 collapse; 滚动 scroll; 拖拽 drag; 点击 click; 悬停 hover;
输入 input; 输出 output print; 验证 validate verify; 检查 check; 审查 review; 测试 test; 评估 evaluation; 调试 debug;
构建 build; 编译 compile; 发布 release publish; 部署 deploy; 运行 run; 执行 execute; 生成 generate; 解析 parse; 渲染 render;
提交 commit submit; 合并 merge; 分支 branch; 仓库 repository; 冲突 conflict; 差异 diff; 版本 version; 历史 history;
工作区 workspace; 工作树 worktree; 项目 project; 目录 directory; 文件夹 folder; 文件 file; 路径 path; 代码 code; 源码 source;
函数 function; 符号 symbol; 依赖 dependency; 插件 plugin; 扩展 extension; 钩子 hook; 脚本 script; 命令 command; 命令行 cli;
终端 terminal; 参数 argument parameter; 配置 config; 设置 settings; 选项 option; 默认 default; 环境 environment; 模板 template;
规格 spec; 规范 spec; 需求 requirement; 场景 scenario; 文档 documentation; 手册 manual guide; 问题 issue; 任务 task; 计划 plan;
代理 agent proxy; 智能体 agent; 模型 model; 提示词 prompt; 上下文 context; 记忆 memory; 内存 memory; 工具 tool; 技能 skill;
界面 ui interface; 页面 page; 窗口 window; 弹窗 popup modal; 菜单 menu; 按钮 button; 图标 icon; 标签 label tag; 标签页 tab;
标题 title; 侧边栏 sidebar; 面板 panel; 仪表盘 dashboard; 看板 board kanban; 列表 list; 表格 table; 表单 form; 布局 layout;
主题 theme; 颜色 color; 字体 font; 大小 size; 宽度 width; 动画 animation; 导航 navigation; 链接 link; 快捷键 shortcut;
键盘 keyboard; 鼠标 mouse; 手机 phone mobile; 移动端 mobile; 桌面 desktop; 浏览器 browser; 图片 image; 截图 screenshot;
视频 video; 音频 audio; 附件 attachment; 语言 language; 翻译 translation; 中文 chinese; 游戏 game; 地图 map; 图 graph;
前端 frontend; 后端 backend; 服务器 server; 客户端 client; 服务 service; 接口 api interface; 请求 request; 响应 response;
网络 network; 连接 connection; 端口 port; 地址 address url; 路由 route; 网关 gateway; 主机 host; 协议 protocol; 远程 remote;
本地 local; 离线 offline; 在线 online; 平台 platform; 原生 native; 进程 process; 线程 thread; 并发 concurrency; 锁 lock;
数据库 database; 数据 data; 存储 store storage; 缓存 cache; 索引 index; 事务 transaction; 记录 record; 日志 log; 字段 field;
格式 format; 类型 type; 状态 status state; 节点 node; 父 parent; 子 child; 树 tree; 包 package; 规则 rule; 策略 policy;
错误 error; 失败 fail; 成功 success; 警告 warning; 异常 exception; 崩溃 crash; 超时 timeout; 过期 expire; 限制 limit;
重复 duplicate; 性能 performance; 延迟 latency; 监控 monitor; 统计 statistics; 报告 report; 进度 progress; 时间 time;
日期 date; 定时 schedule; 自动 automatic; 手动 manual; 批量 batch; 名称 name; 支持 support; 拒绝 refuse reject; 允许 allow`;

const ENTRIES = GLOSSARY.split(";").map((entry) => entry.trim().split(" ") as [chinese: string, ...english: string[]]);

/** The question's words that the glossary knows, in the other language. */
export function translate(question: string, readTerms: (text: string) => string[]): string {
  const asked = new Set(readTerms(question));
  const translated: string[] = [];
  let rest = question;
  // Longest first, so that a word inside a longer one is not read again.
  for (const [chinese, ...english] of ENTRIES.toSorted((a, b) => b[0].length - a[0].length)) {
    if (rest.includes(chinese)) translated.push(...english);
    else if (readTerms(english.join(" ")).some((term) => asked.has(term))) translated.push(chinese);
    rest = rest.replaceAll(chinese, " ");
  }
  return translated.join(" ");
}

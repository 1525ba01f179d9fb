#pragma once

#include <memory>

#include "hive/client.h"
#include "hive/table_name.h"
#include "publish/catalog.h"

namespace beehaul::publish {

// Hive's part in the runs on one table, through HiveServer2. `file_systems` must outlive it.
std::shared_ptr<Catalog> OpenHiveCatalog(std::shared_ptr<hive::Client> client,
                                         hive::TableName table, FileSystems& file_systems,
                                         Location root);

}  // namespace beehaul::publish
